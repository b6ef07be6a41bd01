#nullable enable
namespace Tickworld.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;
    using Newtonsoft.Json.Linq;

    /// <summary>Numbers and sends moves and commands, and sees that every command is settled once.</summary>
    internal sealed class Input
    {
        private const int MaxMessageSize = 16 << 10;

        /// <summary>Milliseconds that a command waits for a reconnection to tell its outcome.</summary>
        private const double ReplyTimeout = 60_000;

        private readonly Func<double> clock;
        private readonly SortedDictionary<long, Action<Answer>> pending = new();
        private Link? link;
        private long nextSeq, firstSeqOfLink;
        private Offset dir;
        private bool dirUnsent, flying;
        private double tickLength, nextMoveAt = double.NegativeInfinity, replyDeadline = double.PositiveInfinity;

        public Input(ClientOptions options)
        {
            clock = options.Clock;
            // Clients that share a token share a session. A random start tells our numbers from theirs.
            firstSeqOfLink = nextSeq = 1 + options.Random.Next(1 << 26);
            Unconfirmed = new Unconfirmed(() => Send("durable"));
        }

        public Unconfirmed Unconfirmed { get; }

        /// <summary>If there is one, it chooses when each move is sent.</summary>
        public Prediction? Prediction { get; set; }

        public bool Walking => link != null && dir != default;

        /// <summary>Starts sending on a link that has just been let in, and settles what the last one left pending.</summary>
        public void Open(Link opened, Session session, long lastSeq)
        {
            if (session.Resumed && WasOnLastLink(lastSeq)) SettleAll(seq => seq <= lastSeq ? Outcome.Handled : Outcome.NotHandled);
            else GiveUp();
            (link, firstSeqOfLink, tickLength, flying) = (opened, nextSeq, 1000.0 / session.TickRate, session.Flying);
            // A walk ends with its connection. A player says even "stand still", to have an ack it can recognise.
            dirUnsent = session.Mode == SessionMode.Player || dir != default;
            SendDir();
            Unconfirmed.Ask();
        }

        /// <summary>Stops sending, and leaves commands pending for the next link to settle.</summary>
        public void Suspend()
        {
            if (link == null) return;
            link = null;
            Prediction?.Suspend();
            replyDeadline = clock() + ReplyTimeout;
        }

        /// <summary>Settles what a world that has sent the player on did not answer. Its last replies came before its bye, so it never handled that.</summary>
        public void LeaveWorld()
        {
            foreach (var seq in pending.Keys.ToList()) Settle(seq, new Answer(Outcome.NotHandled, "moved", "the player moved to another world before that was done"));
        }

        public void Close()
        {
            Suspend();
            GiveUp();
            dir = default;
        }

        public void Poll()
        {
            if (clock() >= replyDeadline) GiveUp();
            if (clock() >= nextMoveAt) SendDir();
            Prediction?.SendMoves();
        }

        /// <summary>
        /// A welcome's lastSeq speaks of the session's previous connection. That need not be the one that
        /// carried our commands: it may be another client's, or a try of ours whose welcome was lost.
        /// </summary>
        public bool WasOnLastLink(long seq) => seq >= firstSeqOfLink && seq < nextSeq;

        public void Move(Offset towards)
        {
            (dir, dirUnsent) = (towards, true);
            if (clock() >= nextMoveAt) SendDir();
        }

        /// <summary>Sends the direction again, after the server has stopped the player for the silence of its link.</summary>
        public void ResendMove() => Move(dir);

        public void Command(string name, string? shape, JToken args, double seen, bool durable, Action<Answer> settle)
        {
            var fields = new JObject { ["name"] = name, ["args"] = args, ["seen"] = seen };
            if (shape != null) fields["shape"] = shape;
            if (TooLarge("command", fields))
            {
                settle(new Answer(Outcome.NotHandled, "too_large", $"a command is at most {MaxMessageSize} bytes"));
            }
            else if (link == null)
            {
                settle(new Answer(Outcome.NotHandled, "offline", "the client is not connected"));
            }
            else
            {
                pending[Send("command", fields)] = answer =>
                {
                    if (durable && answer.Ok) Unconfirmed.Add(answer, settle);
                    else settle(answer);
                };
            }
        }

        /// <summary>It allows for a longer seq, since moves may take a few numbers first.</summary>
        public bool TooLarge(string type, JObject fields) => Encoding.UTF8.GetByteCount(Message(type, 10 * nextSeq, fields).Format()) > MaxMessageSize;

        /// <summary>Sends a message, after any move that is waiting, and returns its seq.</summary>
        public long Send(string type, JObject? fields = null)
        {
            SendDir();
            Prediction?.Flush();
            return Write(type, fields);
        }

        /// <summary>Sends a move, perhaps with the tick of its first step, and returns its seq.</summary>
        public long SendMove(Offset towards, long? tick)
        {
            var fields = new JObject { ["dir"] = new JArray(towards.X, towards.Y, towards.Z) };
            if (tick != null) fields["tick"] = tick;
            return Write("move", fields);
        }

        /// <summary>Settles a command, and reports whether one was pending under that seq.</summary>
        public bool Settle(long seq, Answer answer)
        {
            if (!pending.Remove(seq, out var settle)) return false;
            settle(answer);
            return true;
        }

        private static JObject Message(string type, long seq, JObject? fields)
        {
            var message = new JObject { ["type"] = type, ["seq"] = seq }; // the order that the server reads fastest
            message.Add(fields?.Properties() ?? Enumerable.Empty<JProperty>());
            return message;
        }

        private long Write(string type, JObject? fields)
        {
            link?.Send(Message(type, nextSeq, fields));
            return nextSeq++;
        }

        /// <summary>One move a tick is all that the server can use, and one a frame could pass its message rate.</summary>
        private void SendDir()
        {
            if (link == null || !dirUnsent) return;
            dirUnsent = false;
            var towards = flying ? dir : new Offset(dir.X, dir.Y); // as the server takes it, so that prediction agrees
            if (Prediction?.Turn(towards) == true) return;
            SendMove(towards, null);
            nextMoveAt = clock() + tickLength;
        }

        private void GiveUp()
        {
            SettleAll(_ => Outcome.Unknown);
            Unconfirmed.Abandon();
        }

        private void SettleAll(Func<long, Outcome> outcomeOf)
        {
            replyDeadline = double.PositiveInfinity;
            foreach (var seq in pending.Keys.ToList()) Settle(seq, Answer.Lost(outcomeOf(seq)));
        }
    }
}
