#nullable enable
namespace Tickworld
{
    using System;

    public sealed partial class Client
    {
        /// <summary>The state has changed, or a try has failed.</summary>
        public event Action<StateChange> StateChanged { add => listeners.StateChanged += value; remove => listeners.StateChanged -= value; }

        /// <summary><see cref="Doubtful"/> has changed.</summary>
        public event Action<bool> DoubtfulChanged { add => listeners.DoubtfulChanged += value; remove => listeners.DoubtfulChanged -= value; }

        /// <summary>The player is in the world of this name, and no longer in the last. The view is already the new one.</summary>
        public event Action<string> WorldChanged { add => listeners.WorldChanged += value; remove => listeners.WorldChanged -= value; }

        /// <summary>The player is in another space; null is the main one. It comes before anything spawns there.</summary>
        public event Action<Entity?> SpaceChanged { add => listeners.SpaceChanged += value; remove => listeners.SpaceChanged -= value; }

        /// <summary>The resource of this name has a new value.</summary>
        public event Action<string, Value> ResourceChanged { add => listeners.ResourceChanged += value; remove => listeners.ResourceChanged -= value; }

        /// <summary>An entity has come into view.</summary>
        public event Action<Entity> Spawned { add => listeners.Spawned += value; remove => listeners.Spawned -= value; }

        /// <summary>An entity has moved, or its components have changed.</summary>
        public event Action<Entity, EntityChange> Changed { add => listeners.Changed += value; remove => listeners.Changed -= value; }

        /// <summary>Any event of the game, by name. Entities that despawn in the same update are still there.</summary>
        public event Action<string, Value> EventReceived { add => listeners.EventReceived += value; remove => listeners.EventReceived -= value; }

        /// <summary>An entity has left the view.</summary>
        public event Action<Entity, DespawnReason> Despawned { add => listeners.Despawned += value; remove => listeners.Despawned -= value; }

        /// <summary>The update of this tick is in, and all its other events have been raised.</summary>
        public event Action<long> Updated { add => listeners.Updated += value; remove => listeners.Updated -= value; }

        /// <summary>An attached client's player has turned active, stale or dead.</summary>
        public event Action<PlayerStatus> PlayerStatusChanged { add => listeners.PlayerStatusChanged += value; remove => listeners.PlayerStatusChanged -= value; }

        /// <summary>The server has refused a move.</summary>
        public event Action<WorldException> Refused { add => listeners.Refused += value; remove => listeners.Refused -= value; }

        /// <summary>The prediction was wrong by so much, which is being eased out.</summary>
        public event Action<Offset> Corrected { add => listeners.Corrected += value; remove => listeners.Corrected -= value; }

        /// <summary>The account's name or roles have changed, or it is no longer a guest's.</summary>
        public event Action<Session> AccountChanged { add => listeners.AccountChanged += value; remove => listeners.AccountChanged -= value; }

        /// <summary>A crash has undone some of what this client saw. The view is already the new one.</summary>
        public event Action<WentBack> WentBack { add => listeners.WentBack += value; remove => listeners.WentBack -= value; }

        /// <summary>The server is not the build that it was. True says that its types are not those of <see cref="ClientOptions.Bindings"/>, which is also told at the first login.</summary>
        public event Action<bool> NewBuild { add => listeners.NewBuild += value; remove => listeners.NewBuild -= value; }

        /// <summary>An operator has announced a restart. Null says that it is off, or over.</summary>
        public event Action<Restart?> RestartChanged { add => listeners.RestartChanged += value; remove => listeners.RestartChanged -= value; }

        /// <summary>Listens to one of the game's events.</summary>
        /// <returns>An action that stops listening.</returns>
        public Action On<T>(Event<T> key, Action<T> listener)
        {
            Action<string, Value> filter = (name, data) =>
            {
                if (name == key.Name) listener(data.As<T>());
            };
            EventReceived += filter;
            return () => EventReceived -= filter;
        }
    }
}
