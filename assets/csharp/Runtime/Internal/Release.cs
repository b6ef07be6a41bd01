#nullable enable

namespace Tickworld.Internal
{
    using System;
    using Newtonsoft.Json.Linq;

    /// <summary>Follows the server from one release to the next: its build, its types, and the restarts that it announces.</summary>
    internal sealed class Release
    {
        private readonly Listeners listeners;
        private readonly string? ownTypes;
        private (string? Build, string? Types)? server;
        private bool newBuildPending;

        public Release(Listeners listeners, string? ownTypes) => (this.listeners, this.ownTypes) = (listeners, ownTypes);

        public Restart? Restart { get; private set; }

        private bool Outdated => ownTypes != null && ownTypes != server?.Types;

        public void Enter(JObject admission)
        {
            var earlier = server;
            server = ((string?)admission["build"], (string?)admission["types"]);
            newBuildPending |= earlier == null ? Outdated : earlier != server;
            Set(null); // the server repeats one that still holds
        }

        /// <summary>Tells of a new build, once the view is here.</summary>
        public void Online()
        {
            var outdated = Outdated;
            if (newBuildPending) listeners.Defer(() => listeners.Call(listeners.NewBuild, outdated));
            newBuildPending = false;
        }

        /// <summary>Returns what a command is to carry for the server to check. While all types agree, that is nothing.</summary>
        public string? ShapeOf<TArgs, TResult>(Command<TArgs, TResult> command) => command.Types == server?.Types ? null : command.Shape;

        public void Announce(JObject message) => Set(message.Flag("cancelled")
            ? null
            : new Restart(DateTimeOffset.UtcNow.AddMilliseconds((double)message.Need("in")), (string?)message["message"] ?? ""));

        private void Set(Restart? restart)
        {
            if (restart == Restart) return;
            Restart = restart;
            listeners.Call(listeners.RestartChanged, restart);
        }
    }
}
