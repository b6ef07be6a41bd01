#nullable enable
namespace Tickworld
{
    using System.Linq;
    using System.Threading.Tasks;
    using Newtonsoft.Json.Linq;

    // The player's account. Each change completes once it is stored, or fails with a WorldException.
    // If the link drops, it waits for the next one to tell the outcome.
    public sealed partial class Client
    {
        /// <summary>The secret of this device's guest, if it has one. Nothing else leads to that account.</summary>
        public string? GuestSecret => connection.Guests.Secrets.FirstOrDefault();

        /// <summary>
        /// Enters as this device's guest, or makes one. If the server does not know that guest, it fails once with unknown_guest,
        /// and the next call makes another. The first is still kept, for a server that knows it again.
        /// </summary>
        public Task<Session> Guest()
        {
            var ways = connection.Guests.Secrets.Select(Credentials.Guest).ToList();
            if (ways.Count == 0 || connection.Guests.AllUnknown) ways.Add(Credentials.NewGuest());
            return connection.Enter(ways.Select(way => way.Login(create: true)).ToArray());
        }

        /// <summary>Turns a guest into an ordinary account, which is from then on entered with these credentials.</summary>
        public Task Claim(Credentials credentials) => connection.ChangeAccount("claim", Proven(credentials.Claim(), null));

        /// <summary>Sets a new password. This client stays in.</summary>
        public Task ChangePassword(string current, string next) =>
            connection.ChangeAccount("change_password", new JObject { ["password"] = current, ["newPassword"] = next });

        /// <summary>Gives the player another name, if the server allows that.</summary>
        /// <param name="name">The new one.</param>
        /// <param name="proof">The account's credentials, again. An account under --auth open needs none.</param>
        public Task Rename(string name, Credentials? proof = null) => connection.ChangeAccount("rename", Proven(new JObject { ["name"] = name }, proof));

        /// <summary>Voids the resume token and ends all of the account's connections, this one included.</summary>
        /// <param name="proof">The account's credentials, again. A guest needs none.</param>
        public Task LogoutEverywhere(Credentials? proof = null) => connection.ChangeAccount("logout_everywhere", Proven(new JObject(), proof));

        /// <summary>Deletes the account and its save, for good. The client then closes.</summary>
        /// <param name="proof">The account's credentials, again. A guest needs none.</param>
        public Task DeleteAccount(Credentials? proof = null) => connection.ChangeAccount("delete_account", Proven(new JObject(), proof));

        private JObject Proven(JObject fields, Credentials? proof)
        {
            if (connection.SessionSecret is { } secret) proof ??= Credentials.Guest(secret);
            proof?.AddProofTo(fields);
            return fields;
        }
    }
}
