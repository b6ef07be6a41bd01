#nullable enable
namespace Tickworld.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Threading.Tasks;
    using Newtonsoft.Json.Linq;

    // Changes to the player's account. If the link drops before the answer, the next one tells the outcome:
    // the server answers a resume only once the change is over, and every change but a rename voids the token.
    internal sealed partial class Connection
    {
        /// <summary>Those that await their answer, by seq.</summary>
        private readonly SortedDictionary<long, AccountChange> accountChanges = new();

        /// <summary>One whose link was lost before the answer.</summary>
        private AccountChange? lostChange;

        /// <summary>Why the resume failed, while the credentials of that change are being tried.</summary>
        private WorldException? voided;

        /// <summary>The secret that the last login used or was given.</summary>
        private string? loginSecret;

        /// <summary>That of the guest who is playing, who need not be the device's.</summary>
        public string? SessionSecret => Session is { Guest: true } ? loginSecret ?? Guests.Secrets.FirstOrDefault() : null;

        public Task ChangeAccount(string type, JObject fields)
        {
            if (State != ClientState.Online) return listeners.Refuse<bool>("offline", "the client is not connected");
            fields["rejoin"] = true;
            if (Input.TooLarge(type, fields)) return listeners.Refuse<bool>("too_large", "the request is too large to send");
            var done = new Promise<bool>(listeners);
            accountChanges[Input.Send(type, fields)] = new AccountChange(type, fields, Session!.Name, done);
            return done.Task;
        }

        private void TakeSecret(JObject welcome)
        {
            loginSecret = (string?)(welcome["secret"] ?? hello["secret"]);
            if (loginSecret != null) Guests.Use(loginSecret, isNew: welcome["secret"] != null);
        }

        /// <summary>Takes the secret, if any, of a guest whom the hello has made but not let in. The same hello would make another.</summary>
        private void KeepNewGuest(JObject message)
        {
            if ((string?)message["secret"] is not { } secret) return;
            Guests.Use(secret, isNew: true);
            hello = Credentials.Guest(secret).Login(create: false);
        }

        private void TakeAccount(JObject message)
        {
            var session = Session ?? throw new FormatException("news of an account before any welcome");
            if (accountChanges.Remove((long?)message["seq"] ?? 0, out var change)) Confirm(change);
            if (message["token"] != null) TakeTokens(message);
            session.TakeAccount(message);
            listeners.Call(listeners.AccountChanged, session);
        }

        private void Confirm(AccountChange change)
        {
            if (change.Type is "claim" or "delete_account" && (string?)change.Fields["secret"] is { } secret) Guests.Forget(secret);
            change.Done.Resolve(true);
        }

        /// <summary>Keeps a change for the next link to settle. The server takes one at a time, so any others are given up.</summary>
        private void SuspendAccountChanges()
        {
            lostChange ??= accountChanges.Values.FirstOrDefault();
            foreach (var change in accountChanges.Values.Skip(1)) change.Done.Reject(LostReply(Outcome.Unknown));
            accountChanges.Clear();
        }

        /// <summary>Takes the refusal of a hello. A lost change may be what voided the token.</summary>
        private void RecoverOrClose(WorldException cause)
        {
            var lost = cause is { Code: "invalid_token", Banned: false } ? lostChange : null;
            if (lost?.Type is "claim" or "change_password")
            {
                DropTokens(voided = cause);
                var name = lost.Type == "claim" ? lost.Fields["name"] : lost.OldName;
                Redial(new JObject { ["type"] = "login", ["create"] = false, ["name"] = name, ["password"] = lost.Fields["newPassword"], ["jwt"] = lost.Fields["jwt"] });
            }
            else if ((lost?.Type, cause.VoidedBy) is ("delete_account", "deletion") or ("logout_everywhere", not null))
            {
                SettleLostChange(null);
                Close(new WorldException("logout", cause.Message));
            }
            else
            {
                Close(cause.Code == "bad_credentials" ? voided ?? cause : cause);
            }
        }

        /// <summary>With no failure, it was made.</summary>
        private void SettleLostChange(WorldException? failure)
        {
            if (failure != null) lostChange?.Done.Reject(failure);
            else if (lostChange != null) Confirm(lostChange);
            (lostChange, voided) = (null, null);
        }

        private static WorldException LostReply(Outcome outcome) => new(
            "reply_lost",
            outcome == Outcome.Unknown ? "the connection ended, and the change may or may not have been made" : "the connection was lost before the change was made")
        { Outcome = outcome };

        private sealed class AccountChange
        {
            public AccountChange(string type, JObject fields, string oldName, Promise<bool> done) => (Type, Fields, OldName, Done) = (type, fields, oldName, done);

            public string Type { get; }

            public JObject Fields { get; }

            public string OldName { get; }

            public Promise<bool> Done { get; }
        }
    }
}
