#nullable enable
namespace Tickworld.Internal
{
    using System;

    /// <summary>Opens a client's sockets, and decides when to try again and when to give up.</summary>
    internal sealed class Dialer
    {
        private const double Jitter = 0.25;
        private static readonly string[] Subprotocols = { "world.v2" };

        // A server that has shut down is usually being replaced, and is back within a second.
        private const int QuickTries = 20, QuickDelay = 250;

        private int tries, quickTries;
        private double dueAt = double.PositiveInfinity;

        public Dialer(Uri url, ClientOptions options) => (Route, Options) = (new Route(url), options);

        public Route Route { get; }

        public Uri Url => Route.Url;

        public ClientOptions Options { get; }

        /// <summary>The server's settings in milliseconds, or their defaults until it has said.</summary>
        public (double HeartbeatTimeout, double StaleAfter) Heartbeat { get; set; } = (15_000, 30_000);

        public bool RetryIsDue => Options.Clock() >= dueAt;

        public ISocket Open() =>
            Options.OpenSocket(new Uri(Url.AbsoluteUri + (Url.Query.Length > 0 ? "&announce" : "?announce")), Options.Json ? Array.Empty<string>() : Subprotocols);

        /// <summary>Returns the wait, which is at least retryAfter milliseconds, or null if the tries are used up.</summary>
        public TimeSpan? PlanRetry(double retryAfter)
        {
            if (tries >= Options.Retries) return null;
            var first = Options.RetryDelay.TotalMilliseconds;
            var planned = quickTries-- > 0 ? Math.Min(first, QuickDelay) : first * Math.Pow(2, Math.Min(tries++, 64));
            var delay = Math.Max(Math.Min(planned, Options.MaxRetryDelay.TotalMilliseconds) * (1 + Jitter * (2 * Options.Random.NextDouble() - 1)), retryAfter);
            dueAt = Options.Clock() + delay;
            return TimeSpan.FromMilliseconds(delay);
        }

        public void CancelRetry() => dueAt = double.PositiveInfinity;

        public void ForgetTries() => tries = quickTries = 0;

        /// <summary>Makes the next tries quick ones, which do not count.</summary>
        public void ExpectRestart() => quickTries = QuickTries;
    }
}
