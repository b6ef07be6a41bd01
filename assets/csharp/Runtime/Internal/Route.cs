#nullable enable
namespace Tickworld.Internal
{
    using System;

    /// <summary>Knows where the player's world is. That is the client's own address, until a server names another.</summary>
    internal sealed class Route
    {
        private const int MaxHops = 4;

        private readonly Uri home;
        private Uri away;
        private int hops;

        public Route(Uri home) => Url = away = this.home = home;

        /// <summary>Where the next link goes.</summary>
        public Uri Url { get; private set; }

        /// <summary>There have been too many redirects in a row to follow another at once.</summary>
        public bool Circling => hops > MaxHops;

        public void Reset() => (Url, away, hops) = (home, home, 0);

        /// <summary>Turns to another world, by the address of its page, or returns why credentials cannot be sent there.</summary>
        public WorldException? Follow(string? world, string address)
        {
            WorldException Refuse(string fault) => new("bad_address", $"the address of {world}, {address}, {fault}: its operator must set --advertise");
            if (!Uri.TryCreate(address, UriKind.Absolute, out var to) || to.Scheme is not ("http" or "https")) return Refuse("is no http or https URL");
            if (Url.Scheme == "wss" && to.Scheme == "http") return Refuse("is not encrypted");
            if (to.IsLoopback && !Url.IsLoopback) return Refuse("works only on the server itself");
            Url = new Uri($"{(to.Scheme == "http" ? "ws" : "wss")}://{to.Authority}{to.AbsolutePath.TrimEnd('/')}/ws");
            if (Url != home) away = Url; // if home turns out to be down, the world that was left can still be asked
            hops++;
            return null;
        }

        /// <summary>Notes that the address did not answer. The first world knows if the other is down or has moved, but may be down itself.</summary>
        public void Failed() => Url = Url == home ? away : home;

        /// <summary>Notes that the address is the right one.</summary>
        public void Arrived() => (away, hops) = (Url, 0);
    }
}
