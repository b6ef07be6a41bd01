#nullable enable
namespace Tickworld
{
    using System.Collections.Generic;
    using System.Linq;
    using Newtonsoft.Json.Linq;
    using Tickworld.Internal;

    /// <summary>What a client is to its player.</summary>
    public enum SessionMode
    {
        /// <summary>The player's own connection.</summary>
        Player,
        /// <summary>Attached, and able to act.</summary>
        Control,
        /// <summary>Attached, and only watching.</summary>
        Observe,
    }

    /// <summary>What the server said when it let this client in. Name, Guest and Roles are kept up to date.</summary>
    public sealed class Session
    {
        internal Session(JObject message)
        {
            Id = (long)message.Need("id");
            TakeAccount(message);
            World = (string?)message["run"]?["world"] ?? "";
            Mode = (string?)message["mode"] switch { "control" => SessionMode.Control, "observe" => SessionMode.Observe, _ => SessionMode.Player };
            Created = message.Flag("created");
            Resumed = message.Flag("resumed");
            OtherControllers = (int?)message["otherControllers"] ?? 0;
            TickRate = (int)message.Need("tickRate");
            Speed = (double?)message["speed"] ?? 0;
            ViewRadius = (double?)message["viewRadius"] ?? 0;
            Flying = message.Flag("flying");
        }

        /// <summary>The id of the player's entity.</summary>
        public long Id { get; }

        /// <summary>The player's name, as the server spells it.</summary>
        public string Name { get; private set; } = "";

        /// <summary>The name of the world that the player is in.</summary>
        public string World { get; }

        /// <summary>The account is a guest's, and has yet to be claimed.</summary>
        public bool Guest { get; private set; }

        /// <summary>The account's roles.</summary>
        public IReadOnlyList<string> Roles { get; private set; } = new List<string>();

        /// <summary>What this client is to the player.</summary>
        public SessionMode Mode { get; }

        /// <summary>The player has never been in the world before.</summary>
        public bool Created { get; }

        /// <summary>The player was already in the world, or suspended.</summary>
        public bool Resumed { get; }

        /// <summary>How many controllers were there when this client attached.</summary>
        public int OtherControllers { get; }

        /// <summary>Ticks a second.</summary>
        public int TickRate { get; }

        /// <summary>The usual walking speed, in millimetres a second.</summary>
        public double Speed { get; }

        /// <summary>How far the player sees, in millimetres; 0 is no limit.</summary>
        public double ViewRadius { get; }

        /// <summary>The server has --flying, so the z of a move counts.</summary>
        public bool Flying { get; }

        internal void TakeAccount(JObject message) =>
            (Name, Guest, Roles) = (message.Text("name"), message.Flag("guest"), message.Items("roles").Select(role => role.ToString()).ToList());
    }

    /// <summary>How an attached client's player is doing.</summary>
    public sealed class PlayerStatus
    {
        internal PlayerStatus(JObject message)
        {
            Status = message.Text("status");
            InGame = message.Flag("inGame");
            Controllers = message.Items("controllers").Select(number => (long)number).ToList();
            Observers = message.Items("observers").Select(number => (long)number).ToList();
        }

        /// <summary>"active"; "stale" if it is connected but silent; "dead" if it is not connected.</summary>
        public string Status { get; }

        /// <summary>Its body is in the world.</summary>
        public bool InGame { get; }

        /// <summary>The numbers of the connections that control it.</summary>
        public IReadOnlyList<long> Controllers { get; }

        /// <summary>The numbers of the connections that observe it.</summary>
        public IReadOnlyList<long> Observers { get; }
    }
}
