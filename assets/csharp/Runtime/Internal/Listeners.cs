#nullable enable
namespace Tickworld.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.ExceptionServices;
    using System.Threading.Tasks;

    /// <summary>Runs the game's code: only within Poll, and so that its bugs cannot leave an update half applied.</summary>
    internal sealed class Listeners
    {
        public Action<StateChange>? StateChanged;
        public Action<bool>? DoubtfulChanged;
        public Action<string>? WorldChanged;
        public Action<Entity?>? SpaceChanged;
        public Action<string, Value>? ResourceChanged, EventReceived;
        public Action<Entity>? Spawned;
        public Action<Entity, EntityChange>? Changed;
        public Action<Entity, DespawnReason>? Despawned;
        public Action<long>? Updated;
        public Action<PlayerStatus>? PlayerStatusChanged;
        public Action<WorldException>? Refused;
        public Action<Offset>? Corrected;
        public Action<Session>? AccountChanged;
        public Action<WentBack>? WentBack;
        public Action<bool>? NewBuild;
        public Action<Restart?>? RestartChanged;

        private readonly Queue<Action> deferred = new();
        private readonly List<Exception> faults = new();

        public void Call<T>(Action<T>? listener, T value) => Call(static (inner, first) => inner?.Invoke(first), listener, value);

        public void Call<T1, T2>(Action<T1, T2>? listener, T1 first, T2 second)
        {
            try
            {
                listener?.Invoke(first, second);
            }
            catch (Exception error)
            {
                Fault(error);
            }
        }

        /// <summary>Keeps something until Poll is between two messages.</summary>
        public void Defer(Action action) => deferred.Enqueue(action);

        /// <summary>What these defer in turn waits for the next run, or a loop of refused commands would never end.</summary>
        public void RunDeferred()
        {
            for (var left = deferred.Count; left > 0; left--) deferred.Dequeue()();
        }

        public Task<T> Refuse<T>(string code, string message)
        {
            var promise = new Promise<T>(this);
            promise.Reject(new WorldException(code, message));
            return promise.Task;
        }

        public void Fault(Exception error) => faults.Add(error);

        public void ThrowFaults()
        {
            if (faults.Count == 0) return;
            var fault = faults.Count == 1 ? faults[0] : new AggregateException(faults);
            faults.Clear();
            ExceptionDispatchInfo.Throw(fault);
        }
    }

    /// <summary>A task that completes within Poll, so that the code which awaits it goes on there.</summary>
    internal sealed class Promise<T>
    {
        private readonly TaskCompletionSource<T> source = new();
        private readonly Listeners listeners;

        public Promise(Listeners listeners) => this.listeners = listeners;

        public Task<T> Task => source.Task;

        public void Resolve(T value) => Resolve(() => value);

        public void Reject(WorldException cause) => listeners.Defer(() => source.SetException(cause));

        /// <summary>If the value cannot be made, the task fails.</summary>
        public void Resolve(Func<T> make) => listeners.Defer(() =>
        {
            try
            {
                source.SetResult(make());
            }
            catch (Exception error)
            {
                source.SetException(error);
            }
        });
    }
}
