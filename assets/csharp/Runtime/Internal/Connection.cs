#nullable enable
namespace Tickworld.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Threading.Tasks;
    using Newtonsoft.Json.Linq;

    /// <summary>Gets a client in and keeps it there, over as many links as that takes.</summary>
    internal sealed partial class Connection
    {
        private const int MaxEvictions = 5;

        /// <summary>In milliseconds. A server that is running answers a logout within five seconds.</summary>
        private const double ByePatience = 8000;

        private readonly Dialer dialer;
        private readonly Listeners listeners;
        private readonly Runs runs;

        /// <summary>Requests to end the session, by seq. OwnBye says that the answer ends this link too.</summary>
        private readonly Dictionary<long, (Promise<bool> Saved, bool OwnBye, double SentAt)> leaving = new();
        private Link? link;

        /// <summary>
        /// What opens the next link. After a login it is always a resume, even once the token
        /// is void: a password would evict whoever has logged in since.
        /// </summary>
        private JObject hello = ResumeWith("");

        /// <summary>The ways to enter that are left: a login for an attach that finds nobody playing, or the device's other guests.</summary>
        private Queue<JObject> nextHellos = new();

        /// <summary>The server has let this link in, and the view that follows is not yet here.</summary>
        private bool awaitingView;

        /// <summary>Resumes in a row that took the session from a connection other than our last.</summary>
        private int evictions;
        private Promise<Session>? entering;

        /// <summary>Since the client was last told to enter, a server has had it wait or go elsewhere, so its address is right.</summary>
        private bool serverFound;

        /// <summary>The world that the game was last told of.</summary>
        private string? world;

        /// <summary>A loss that the game will be told of once the new view is here.</summary>
        private WentBack? wentBack;

        public Connection(Uri url, ClientOptions options, Listeners listeners)
        {
            this.listeners = listeners;
            dialer = new Dialer(url, options);
            Mirror = new Mirror(listeners, options.Clock);
            Input = new Input(options);
            Release = new Release(listeners, options.Bindings);
            Token = new StoredValue(options.Storage, $"tickworld token {url}", listeners);
            RejoinToken = new StoredValue(options.Storage, $"tickworld rejoin {url}", listeners);
            Guests = new Guests(new StoredValue(options.Storage, $"tickworld guest {url}", listeners));
            runs = new Runs(new StoredValue(options.Storage, $"tickworld seen {url}", listeners));
        }

        public Mirror Mirror { get; }

        public Input Input { get; }

        public Release Release { get; }

        public StoredValue Token { get; }

        public StoredValue RejoinToken { get; }

        public Guests Guests { get; }

        public ClientState State { get; private set; }

        public bool Doubtful { get; private set; }

        public Session? Session { get; private set; }

        public PlayerStatus? PlayerStatus { get; private set; }

        /// <summary>
        /// The first message on a link. Sockets answer WebSocket pings by themselves, which would
        /// keep a game that has stopped polling online, so it asks the server to ignore those answers.
        /// </summary>
        public JObject Hello => new(hello) { ["ignorePongs"] = true, ["rejoin"] = hello["token"] == null };

        private ClientState Seeking => entering != null ? ClientState.Connecting : ClientState.Reconnecting;

        private bool Resuming => hello.Text("type") == "resume";

        public static JObject ResumeWith(string token) => new() { ["type"] = "resume", ["token"] = token };

        public void Poll()
        {
            listeners.RunDeferred();
            if (dialer.RetryIsDue) Dial();
            while (link?.Receive() == true) listeners.RunDeferred();
            if (leaving.Count > 0 && leaving.Values.Any(request => request.OwnBye && dialer.Options.Clock() - request.SentAt >= ByePatience))
            {
                Close(new WorldException("logout", "the server did not answer"));
            }
            Input.Poll();
            link?.Beat(Input.Walking);
            var wasDoubtful = Doubtful;
            // No updates are due to an attached client whose player is away.
            Doubtful = State == ClientState.Online && link?.Silent == true && PlayerStatus?.InGame != false;
            if (Doubtful != wasDoubtful) listeners.Call(listeners.DoubtfulChanged, Doubtful);
        }

        /// <summary>Takes the ways to enter, which are tried in order.</summary>
        public Task<Session> Enter(params JObject[] ways)
        {
            Stop(new WorldException("closed", "the client began another login"));
            (hello, nextHellos, evictions, serverFound) = (ways[0], new(ways.Skip(1)), 0, false);
            dialer.Route.Reset();
            dialer.ForgetTries();
            Dial();
            entering = new Promise<Session>(listeners);
            Announce(new StateChange(ClientState.Connecting));
            return entering.Task;
        }

        public Task<bool> Logout()
        {
            if (State == ClientState.Online) return Leave(Input.Send("logout"), ownBye: true);
            Close(new WorldException("logout"));
            var saved = new Promise<bool>(listeners);
            saved.Resolve(false);
            return saved.Task;
        }

        public Task<bool> SaveAndDisconnect(string reason)
        {
            if (State != ClientState.Online) return listeners.Refuse<bool>("offline", "the client is not connected");
            if (PlayerStatus?.Status == "dead") return listeners.Refuse<bool>("player_offline", "the player is not connected");
            return Leave(Input.Send("save_and_disconnect", new JObject { ["reason"] = reason }), ownBye: Session?.Mode == SessionMode.Player);
        }

        public void Close(WorldException cause, bool saved = false)
        {
            DropTokens(cause);
            if (cause.Code == "unknown_guest" && Guests.Secrets.Contains(hello.Text("secret"))) Guests.AllUnknown = true;
            hello = new JObject { ["type"] = hello["type"] }; // with no password
            Stop(cause, saved);
            if (saved || cause.Code == "logout") runs.Forget();
            if (State != ClientState.Closed) Announce(new StateChange(ClientState.Closed, cause));
        }

        public void Lost(WorldException cause)
        {
            if (link?.Heard == false) dialer.Route.Failed();
            // A first login fails at once, since a wrong address is likelier than a passing fault.
            if (entering == null || Resuming || serverFound) Retry(cause);
            else Close(cause);
        }

        /// <summary>Forgets the tokens that an ending has voided.</summary>
        private void DropTokens(WorldException cause)
        {
            var code = cause.Code;
            var voided = code == "logout"
                ? hello.Text("type") != "attach"
                : hello["token"] != null && code is "kicked" or "save_and_disconnect" or "invalid_token" or "banned";
            if (!voided) return;
            Token.Set(null);
            if (code != "invalid_token" || !Resuming || cause.VoidedBy != null) RejoinToken.Set(null); // which outlasts a newer login
        }

        private Task<bool> Leave(long seq, bool ownBye)
        {
            var saved = new Promise<bool>(listeners);
            leaving[seq] = (saved, ownBye, dialer.Options.Clock());
            return saved.Task;
        }

        private void Dial()
        {
            dialer.CancelRetry();
            link = new Link(dialer, this);
        }

        private void Retry(WorldException cause)
        {
            if (leaving.Values.Any(request => request.OwnBye))
            {
                Close(new WorldException("logout", cause.Message));
                return;
            }
            // Two clients with one token would take turns for ever if neither heard that it was replaced.
            if (evictions >= MaxEvictions)
            {
                Close(new WorldException("replaced", "another client keeps resuming this player"));
                return;
            }
            foreach (var request in leaving.Values) request.Saved.Reject(cause);
            leaving.Clear();
            HangUp();
            if (cause.Code == "shutdown") dialer.ExpectRestart();
            // The server is there and has said to wait, so however long that takes, it is no failure.
            if (cause.Code is "maintenance" or "world_full" or "world_down") dialer.ForgetTries();
            if (cause.MovedTo is { } address && dialer.Route.Follow(cause.World, address) is { } refusal)
            {
                Close(refusal);
                return;
            }
            var atOnce = cause.MovedTo != null && !dialer.Route.Circling;
            if (atOnce) Dial();
            if ((atOnce ? TimeSpan.Zero : dialer.PlanRetry(cause.RetryAfter.TotalMilliseconds)) is not { } wait) Close(cause);
            else Announce(new StateChange(Seeking, cause, wait));
        }

        private void HangUp()
        {
            link?.Close();
            (link, awaitingView) = (null, false);
            Input.Suspend();
            runs.Suspend();
            SuspendAccountChanges();
            dialer.CancelRetry();
        }

        private void Stop(WorldException cause, bool saved = false)
        {
            HangUp();
            nextHellos.Clear();
            Input.Close();
            SettleLostChange(LostReply(Outcome.Unknown));
            entering?.Reject(cause);
            entering = null;
            foreach (var request in leaving.Values) request.Saved.Resolve(saved);
            leaving.Clear();
        }

        private void Announce(StateChange change)
        {
            State = change.State;
            listeners.Defer(() => listeners.Call(listeners.StateChanged, change));
        }
    }
}
