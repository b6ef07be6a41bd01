#nullable enable
namespace Tickworld
{
    using System;
    using Newtonsoft.Json.Linq;
    using Tickworld.Internal;

    /// <summary>A refusal or a goodbye from the server, or a failure of the link to it.</summary>
    public sealed class WorldException : Exception
    {
        internal WorldException(string code, string? message = null) : base(string.IsNullOrEmpty(message) ? code : message) => Code = code;

        /// <summary>Takes an error or a bye.</summary>
        internal WorldException(JObject refusal) : this(refusal.Text("code"), refusal.Text("message"))
        {
            Banned = Code == "banned" || refusal.Flag("banned");
            RetryAfter = TimeSpan.FromMilliseconds((double?)refusal["retryAfter"] ?? 0);
            (World, VoidedBy, MovedTo) = ((string?)refusal["world"], (string?)refusal["voidedBy"], Code == "moved" ? (string?)refusal["address"] : null);
            if ((long?)refusal["until"] is { } until) Until = DateTimeOffset.FromUnixTimeMilliseconds(until);
        }

        /// <summary>The code of the server's error or bye, or else unreachable, bad_address, bad_update, offline, too_large, reply_lost or closed.</summary>
        public string Code { get; }

        /// <summary>The account is banned.</summary>
        public bool Banned { get; }

        /// <summary>When the ban ends, if it does.</summary>
        public DateTimeOffset? Until { get; }

        /// <summary>After how long the same request may work, or zero. With held, that is when the hold ends.</summary>
        public TimeSpan RetryAfter { get; }

        /// <summary>With moved and world_down, the name of the player's world.</summary>
        public string? World { get; }

        /// <summary>With invalid_token, kick or deletion if that happened while the client was away. The message is then the reason.</summary>
        public string? VoidedBy { get; }

        /// <summary>With reply_lost, what became of the change to the account.</summary>
        public Outcome? Outcome { get; internal set; }

        /// <summary>The name will not do. Show the message, ask the player for another, and try again with that.</summary>
        public bool NeedsName => Code is "empty_name" or "invalid_name" or "name_taken";

        /// <summary>The address of the page of the world to go to.</summary>
        internal string? MovedTo { get; }
    }
}
