#nullable enable
namespace Tickworld.Internal
{
    using System;
    using Newtonsoft.Json.Linq;

    /// <summary>One connection: it decodes messages, pings, and notices when the link is dead.</summary>
    internal sealed class Link
    {
        /// <summary>A large message gets the time that it takes at this many bytes a millisecond.</summary>
        private const double SlowestLink = 16;

        /// <summary>In milliseconds. The server stops a walker after two seconds of silence, and pings it after one.</summary>
        private const double WalkerPingEvery = 750;

        /// <summary>The server sends an update at least once a second. Checks are milliseconds apart.</summary>
        private const int DoubtCheckEvery = 250, ChecksUntilDoubt = 8;

        private readonly Dialer dialer;
        private readonly Connection owner;
        private readonly Func<double> clock;
        private readonly DecoderV2 decoder = new();
        private readonly ISocket socket;
        private bool opened, closed;
        private double pingEvery, nextBeat, nextCheck, sentAt;
        private int silentBeats, maxSilentBeats, silentChecks;

        /// <summary>The size of the next message, if the server has announced it. A socket shows no progress.</summary>
        private double incoming;

        public Link(Dialer dialer, Connection owner)
        {
            (this.dialer, this.owner, clock, socket) = (dialer, owner, dialer.Options.Clock, dialer.Open());
            StartHeartbeat();
        }

        /// <summary>A server has sent something.</summary>
        public bool Heard { get; private set; }

        /// <summary>Nothing has come for two seconds.</summary>
        public bool Silent => silentChecks >= ChecksUntilDoubt;

        /// <summary>Pings as often as the server's settings call for.</summary>
        public void StartHeartbeat()
        {
            var (heartbeatTimeout, staleAfter) = dialer.Heartbeat;
            pingEvery = Math.Min(heartbeatTimeout / 5, staleAfter > 0 ? staleAfter / 3 : double.MaxValue);
            maxSilentBeats = (int)Walk.Round(heartbeatTimeout / pingEvery) - 2;
            (nextBeat, nextCheck) = (clock() + pingEvery, clock() + DoubtCheckEvery);
        }

        public void Send(JObject message)
        {
            if (!opened || closed) return;
            sentAt = clock();
            socket.Send(message.Format());
        }

        public void Close()
        {
            if (closed) return;
            closed = true;
            socket.Dispose();
        }

        /// <summary>Handles one thing that has happened on the socket, and reports whether there was any.</summary>
        public bool Receive()
        {
            switch (socket.Receive())
            {
                case null:
                    return false;
                case SocketEvent.Opened:
                    opened = true;
                    if (dialer.Options.Predict != null) Ping(); // so that the link's delay is known by the time it is let in
                    Send(owner.Hello);
                    break;
                case SocketEvent.Closed end when ByeIn(end.Reason) is { } bye:
                    Take(new SocketEvent.Text(bye)); // the socket has dropped the message itself
                    break;
                case SocketEvent.Closed end:
                    Lose(new WorldException("unreachable", $"the connection to {dialer.Url} closed ({end.Code}) {end.Reason}".TrimEnd()));
                    break;
                case var message:
                    Take(message);
                    break;
            }
            return true;
        }

        /// <summary>Silence is counted in beats and not in time, so a long pause of the game counts only once.</summary>
        public void Beat(bool walking)
        {
            if (walking && clock() - sentAt >= WalkerPingEvery) Ping();
            if (clock() >= nextCheck)
            {
                silentChecks++;
                nextCheck = Math.Max(nextCheck + DoubtCheckEvery, clock());
            }
            if (clock() < nextBeat) return;
            nextBeat = clock() + pingEvery;
            var extraBeats = Math.Ceiling(incoming / SlowestLink / pingEvery);
            if (++silentBeats > maxSilentBeats + extraBeats) Lose(new WorldException("unreachable", "the server stopped answering"));
            else Ping();
        }

        /// <summary>A close frame's reason is the bye's JSON, less its type.</summary>
        private static string? ByeIn(string reason) => reason.StartsWith("{\"code\":", StringComparison.Ordinal) ? "{\"type\":\"bye\"," + reason[1..] : null;

        private void Ping() => Send(new JObject { ["type"] = "ping", ["t"] = (long)Math.Round(clock()) });

        private void Take(SocketEvent arrival)
        {
            (silentBeats, silentChecks, incoming, Heard) = (0, 0, 0, true);
            try
            {
                if (arrival is SocketEvent.Binary frame)
                {
                    owner.Apply(decoder.Decode(frame.Data));
                    return;
                }
                var message = (JObject)Codec.Parse(((SocketEvent.Text)arrival).Data);
                if (message.Text("type") == "incoming") incoming = (double)message.Need("bytes");
                else owner.Receive(message);
            }
            catch (Exception error)
            {
                Lose(new WorldException("bad_update", $"the server's message could not be applied: {error.Message}"));
            }
        }

        private void Lose(WorldException cause)
        {
            if (closed) return;
            Close();
            owner.Lost(cause);
        }
    }
}
