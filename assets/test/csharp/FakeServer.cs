using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace Tickworld.Tests
{
    /// <summary>A client whose clock and server the test plays. Write JSON for it with single quotes.</summary>
    internal sealed class FakeServer
    {
        public readonly Client Client;
        public readonly List<Socket> Sockets = new();
        public readonly List<StateChange> States = new();
        public double Now;
        public string Url = "";

        public FakeServer(ClientOptions? options = null, string url = "ws://127.0.0.1:1/ws")
        {
            options ??= new ClientOptions();
            (options.Clock, options.Random) = (() => Now, new Random(1));
            options.OpenSocket = (address, offer) =>
            {
                Url = address.AbsoluteUri;
                Sockets.Add(new Socket(this, offer));
                return Sockets[^1];
            };
            Client = new Client(url, options);
            Client.StateChanged += States.Add;
        }

        public static FakeServer Online(ClientOptions? options = null) => Welcomed(options).Reset();

        public static FakeServer Welcomed(ClientOptions? options = null)
        {
            var server = new FakeServer(options);
            server.Client.Login(Credentials.Name("Zoë"));
            return server.Open().Welcome();
        }

        public List<JToken> Sent(string type) => Sockets[^1].Sent.Select(sent => JToken.Parse(sent.Text)).Where(message => (string?)message["type"] == type).ToList();

        public long LastSeq(string type) => (long)Sent(type)[^1]["seq"]!;

        public FakeServer Happen(SocketEvent e)
        {
            Sockets[^1].Events.Enqueue(e);
            Client.Poll();
            return this;
        }

        public FakeServer Open() => Happen(new SocketEvent.Opened());

        public FakeServer Drop(int code = 1006, string reason = "") => Happen(new SocketEvent.Closed(code, reason)).Run(1);

        public FakeServer Hear(string json) => Happen(new SocketEvent.Text(json.Replace('\'', '"')));

        public FakeServer HearFrame(JToken? digits) => Happen(new SocketEvent.Binary(Convert.FromHexString((string)digits!)));

        public FakeServer Welcome(string more = "") =>
            Hear("{'type':'welcome','id':7,'token':'t','tickRate':20,'speed':5000,'heartbeatTimeout':15000,'staleAfter':30000,'run':{'world':'main','began':1,'from':0}" + more + "}");

        public FakeServer Reset(string components = "{}") => Update(100, "'reset':true,'spawn':[{'id':7,'position':['0','0','0'],'components':" + components + "}]");

        public FakeServer Update(long tick, string fields) => Hear($"{{'type':'update','tick':{tick},'ack':0,{fields}}}");

        /// <summary>Polls once a millisecond.</summary>
        public FakeServer Run(double length)
        {
            for (var end = Now + length; Now < end; Client.Poll()) Now++;
            return this;
        }

        public FakeServer Redial() => Run(States[^1].RetryIn!.Value.TotalMilliseconds + 1).Open();

        internal sealed class Socket : ISocket
        {
            public readonly Queue<SocketEvent> Events = new();
            public readonly List<(double At, string Text)> Sent = new();
            public readonly IReadOnlyList<string> Offer;
            public bool Disposed;
            private readonly FakeServer server;

            public Socket(FakeServer server, IReadOnlyList<string> offer) => (this.server, Offer) = (server, offer);

            public void Send(string text) => Sent.Add((server.Now, text));

            public SocketEvent? Receive() => Events.TryDequeue(out var next) ? next : null;

            public void Dispose() => Disposed = true;
        }
    }
}
