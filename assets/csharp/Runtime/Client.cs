#nullable enable
namespace Tickworld
{
    using System;
    using System.Threading.Tasks;
    using Newtonsoft.Json.Linq;
    using Tickworld.Internal;

    /// <summary>
    /// A player's connection to a world, and a live copy of what the player sees. It reconnects by itself.
    /// Use it from one thread, and call <see cref="Poll"/> there on every frame.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        private readonly Listeners listeners = new();
        private readonly Connection connection;
        private readonly Func<double> clock;
        private double frameTime;
        private bool polling;

        /// <summary>Makes a client, which does not connect until it is told to enter.</summary>
        /// <param name="url">Such as ws://127.0.0.1:7780/ws.</param>
        /// <param name="options">Its settings.</param>
        public Client(string url, ClientOptions? options = null)
        {
            if (!Uri.TryCreate(url, UriKind.Absolute, out var address) || address.Scheme is not ("ws" or "wss"))
            {
                throw new ArgumentException($"The url must be like ws://127.0.0.1:7780/ws, not {url}.", nameof(url));
            }
            options ??= new ClientOptions();
            clock = options.Clock;
            connection = new Connection(address, options, listeners);
            if (options.Predict is { } rule)
            {
                connection.Input.Prediction = new Prediction((from, step) => rule(this, from, step), connection.Input.SendMove, clock, listeners);
            }
        }

        /// <summary>
        /// Takes in what has arrived, sends what is due, raises events and completes tasks. None of that happens anywhere else.
        /// An exception from a listener is thrown once the rest is done.
        /// </summary>
        public void Poll()
        {
            if (polling) throw new InvalidOperationException("Poll was called from within Poll: by a listener, or by code after an await.");
            polling = true;
            try
            {
                connection.Poll();
                frameTime = clock();
            }
            finally
            {
                polling = false;
            }
            listeners.ThrowFaults();
        }

        /// <summary>
        /// Enters the world as the player, replacing any other client that has it. Like the other ways in,
        /// it completes once the view has arrived, or fails with a <see cref="WorldException"/>.
        /// </summary>
        /// <param name="credentials">Who the player is.</param>
        /// <param name="create">If false, an unknown name is refused.</param>
        public Task<Session> Login(Credentials credentials, bool create = true) => connection.Enter(credentials.Login(create));

        /// <summary>The same, but a name that could become an account fails with unknown_name, so that the player can be asked if it is a slip.</summary>
        public Task<Session> LoginOrAsk(Credentials credentials) => connection.Enter(new JObject(credentials.Login(create: true)) { ["askFirst"] = true });

        /// <summary>Enters the world with the token of an earlier login, which is this client's own by default.</summary>
        public Task<Session> Resume(string? token = null) => (token ?? Token) is { } known
            ? connection.Enter(Connection.ResumeWith(known))
            : listeners.Refuse<Session>("invalid_token", "there is no token to resume with");

        /// <summary>
        /// Takes the player back after another login has replaced this client's, with no password. Call it only when
        /// the user asks, since it replaces whoever is playing. After any logout it fails with invalid_token.
        /// </summary>
        public Task<Session> Rejoin() => connection.RejoinToken.Value is { } token
            ? connection.Enter(new JObject { ["type"] = "login", ["token"] = token })
            : listeners.Refuse<Session>("invalid_token", "there is no token to rejoin with");

        /// <summary>Controls or observes a player, and displaces nobody.</summary>
        public Task<Session> Attach(Credentials credentials, bool observe = false) => connection.Enter(credentials.Attach(observe));

        /// <summary>
        /// Controls the player if it is active, and logs in if it is stale, dead or new.
        /// The choice is made once: a reconnection never turns a controller into the player.
        /// </summary>
        public Task<Session> Auto(Credentials credentials, bool create = true) => connection.Enter(credentials.Attach(observe: false), credentials.Login(create));

        /// <summary>
        /// Keeps walking in a direction, across reconnections too. Zero stops; longer than 1 is cut to 1. z counts only with <see cref="Session.Flying"/>.
        /// It may be called on every frame: only the latest direction of each tick is sent.
        /// </summary>
        public void Move(double x, double y, double z = 0)
        {
            var dir = new Offset(x, y, z);
            if (!dir.IsFinite) throw new ArgumentException($"A direction is finite numbers, not {dir}.");
            connection.Input.Move(dir);
        }

        /// <summary>
        /// Sends one of the game's commands or queries, once at most. When the task completes, the view shows its effects.
        /// A refusal or a lost connection completes it too, with Ok false.
        /// </summary>
        /// <param name="command">Its name and types.</param>
        /// <param name="args">Its arguments.</param>
        /// <param name="durable">If true, Ok means that its effects are stored, so that no crash can undo them.</param>
        public Task<Reply<TResult>> Command<TArgs, TResult>(Command<TArgs, TResult> command, TArgs args, bool durable = false)
        {
            var reply = new Promise<Reply<TResult>>(listeners);
            var seen = connection.Mirror.Interpolation.Seen(clock());
            connection.Input.Command(command.Name, connection.Release.ShapeOf(command), Codec.Write(args), seen, durable, answer => reply.Resolve(() => new Reply<TResult>(answer)));
            return reply.Task;
        }

        /// <summary>Sends a command or a query that has no arguments.</summary>
        public Task<Reply<TResult>> Command<TResult>(Command<Nothing, TResult> command, bool durable = false) => Command(command, new Nothing(), durable);

        /// <summary>Sends a command or a query by name, with any object as its arguments.</summary>
        public Task<Reply<JToken>> Command(string name, object? args = null, bool durable = false) =>
            Command(new Command<object, JToken>(name), args ?? new Nothing(), durable);

        /// <summary>Leaves the world, or detaches, and closes the client. It fails with held if the game keeps the player.</summary>
        /// <returns>Whether the server confirmed, within eight seconds, that the player is saved.</returns>
        public Task<bool> Logout() => connection.Logout();

        /// <summary>Has the player saved and its session ended; its client stays away. A controller stays attached.</summary>
        /// <param name="reason">Shown to the player's client.</param>
        public Task SaveAndDisconnect(string reason = "") => connection.SaveAndDisconnect(reason);

        /// <summary>Drops the connection and keeps the token. The client can enter again.</summary>
        public void Close() => connection.Close(new WorldException("closed", "the client was closed"));

        /// <summary>The same as <see cref="Close"/>.</summary>
        public void Dispose() => Close();
    }
}
