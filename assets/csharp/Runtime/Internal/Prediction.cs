#nullable enable
namespace Tickworld.Internal
{
    using System;

    /// <summary>Takes the player's steps ahead of the server, and tells the server when. docs/guide/prediction.md explains it.</summary>
    internal sealed class Prediction
    {
        /// <summary>Seconds of walking, past which a reset is a jump and no error.</summary>
        private const double LongestReturn = 3;

        private readonly Func<Position, Offset, Offset> rule;
        private readonly Func<Offset, long?, long> send;
        private readonly Func<double> clock;
        private readonly Listeners listeners;

        /// <summary>Null unless a link is open on which the client may move.</summary>
        private Trajectory? trajectory;
        private PredictionClock lead = new(20, 0, 0);
        private Avatar avatar = new();

        /// <summary>Where the avatar waits for the next link.</summary>
        private Position? parked;

        /// <summary>The answer to the ping that opened the link.</summary>
        private (double SentAt, long Tick)? firstPong;
        private Offset wanted;
        private double turnedAt = double.NegativeInfinity;
        private bool ruleHasFailed;
        private string? world;

        public Prediction(Func<Position, Offset, Offset> rule, Func<Offset, long?, long> send, Func<double> clock, Listeners listeners) =>
            (this.rule, this.send, this.clock, this.listeners) = (rule, send, clock, listeners);

        public void Open(Session session)
        {
            var (sentAt, tick) = firstPong ?? (clock(), 0);
            if (session.Mode == SessionMode.Observe || session.World != world) parked = null;
            world = session.World;
            if (session.Mode != SessionMode.Observe) (trajectory, lead) = (new Trajectory(session, Limit), new PredictionClock(session.TickRate, sentAt, tick));
        }

        public void Suspend() => (parked, trajectory, firstPong) = (At(clock()), null, null);

        /// <summary>Returns where to draw the player, unless it is not predicted.</summary>
        public Position? At(double time)
        {
            if (trajectory is not { Begun: true }) return parked;
            var after = Math.Max(time, turnedAt); // a frame's time may be earlier than the key that it is to show
            return avatar.Drawn(trajectory, lead.TickAt(after), after);
        }

        /// <summary>Turns the player, and reports whether it will see to the move.</summary>
        public bool Turn(Offset dir)
        {
            if (trajectory == null) return false;
            (wanted, turnedAt) = (dir, clock());
            if (trajectory.Begun) avatar.Turn(trajectory, lead.TickAt(turnedAt), turnedAt, dir);
            else trajectory.Turn(lead.TickAt(turnedAt), dir);
            SendMoves();
            return true;
        }

        /// <summary>Comes before a command, which must wait behind a move if it is to find a walker where the screen shows it.</summary>
        public void Flush()
        {
            if (wanted != default && trajectory?.LastHeading == Walk.HeadingOf(wanted)) Turn(wanted);
            SendMoves(more: 1);
        }

        public void Refused(long seq) => trajectory?.Moves.RemoveAll(move => move.Seq == seq);

        public void Ponged(double sentAt, long tick)
        {
            var now = clock();
            if (trajectory != null) Smoothly(now, () => lead.Learn(sentAt, tick, now));
            else firstPong = (sentAt, tick);
        }

        public void Updated(Update update, Entity? me)
        {
            if (trajectory is not { } live || me == null) return;
            var now = clock();
            var (drawn, synced) = (At(now), live.Synced);
            void Follow()
            {
                if (live.Follow(update, me.Position) is { } handled && update.Early is { } early) lead.Learn(handled.DueAt, handled.Tick - early, now);
                if (lead.TickAt(now) < update.Tick) lead = new PredictionClock(live.TickRate, now, update.Tick); // our clock has stood still
            }

            if (update.Reset || update.Changes.Exists(delta => delta.Id == me.Id && delta.Teleport))
            {
                Follow();
                (avatar, parked) = (new Avatar(), null);
                if (!update.Reset || drawn == null) return;
                var error = avatar.OnTrajectory(live, lead.TickAt(now)).To(drawn.Value);
                if (error.Length < LongestReturn * live.Speed) avatar.Ease(error, now);
            }
            else if (Smoothly(now, Follow) is { } correction && synced)
            {
                listeners.Call(listeners.Corrected, correction);
            }
        }

        /// <summary>Sends the moves of the ticks that are over, whose mean heading is now known, or of as many more.</summary>
        public void SendMoves(int more = 0)
        {
            if (trajectory == null) return;
            var now = clock();
            var moment = lead.TickAt(now);
            foreach (var move in trajectory.Moves)
            {
                if (move.Seq != null) continue;
                if (move.Tick > moment + more) return;
                move.DueAt = now + Math.Min((move.Tick - moment) * 1000 / trajectory.TickRate, 0);
                move.Seq = send(move.Dir, move.Tick);
            }
        }

        /// <summary>Makes a change that may shift the trajectory. If it does, it eases that out, and returns the shift.</summary>
        private Offset? Smoothly(double now, Action change)
        {
            Position? before = trajectory is { Begun: true } ? avatar.OnTrajectory(trajectory, lead.TickAt(now)) : null;
            change();
            var shift = before?.To(avatar.OnTrajectory(trajectory!, lead.TickAt(now))) ?? default;
            if (shift == default) return null;
            avatar.Ease(shift * -1, now);
            return shift;
        }

        /// <summary>A rule that fails allows no step, as on the server. Poll throws its first error, so that it is seen.</summary>
        private Offset Limit(Position from, Offset step)
        {
            try
            {
                var allowed = rule(from, step);
                return allowed.IsFinite ? allowed : throw new InvalidOperationException($"The step rule must return a finite step, not {allowed}.");
            }
            catch (Exception error)
            {
                if (!ruleHasFailed) listeners.Fault(error);
                ruleHasFailed = true;
                return default;
            }
        }
    }
}
