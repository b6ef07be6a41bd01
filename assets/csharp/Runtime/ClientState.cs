#nullable enable
namespace Tickworld
{
    using System;

    /// <summary>How a client's connection stands.</summary>
    public enum ClientState
    {
        /// <summary>It has no connection, and seeks none.</summary>
        Closed,
        /// <summary>It is on its way in.</summary>
        Connecting,
        /// <summary>It is in, and has the view.</summary>
        Online,
        /// <summary>It has lost its connection, and is trying again.</summary>
        Reconnecting,
    }

    /// <summary>A new state, or a try that failed.</summary>
    public sealed class StateChange
    {
        internal StateChange(ClientState state, WorldException? cause = null, TimeSpan? retryIn = null, (int, int)? queue = null) =>
            (State, Cause, RetryIn, Queue) = (state, cause, retryIn, queue);

        /// <summary>The state from then on.</summary>
        public ClientState State { get; }

        /// <summary>Why the client closed, or has to try again.</summary>
        public WorldException? Cause { get; }

        /// <summary>How long it waits before it tries again.</summary>
        public TimeSpan? RetryIn { get; }

        /// <summary>The world is full, and the client waits for a seat. Place 1 is next.</summary>
        public (int Place, int Waiting)? Queue { get; }
    }
}
