#nullable enable
namespace Tickworld.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Newtonsoft.Json.Linq;

    // What each message of the server does.
    internal sealed partial class Connection
    {
        public void Receive(JObject message)
        {
            switch (message.Text("type"))
            {
                case "welcome":
                    Welcome(message);
                    break;
                case "queued":
                    Queued(message);
                    break;
                case "attached":
                    if (message.Text("status") != "active" && TryNext()) break;
                    hello["generation"] = message["generation"]; // so that it cannot come back after a logout everywhere
                    Admit(message);
                    TakeStatus(new PlayerStatus(message));
                    break;
                case "player_status":
                    TakeStatus(new PlayerStatus(message));
                    break;
                case "account":
                    TakeAccount(message);
                    break;
                case "update":
                    Apply(Update.FromJson(message));
                    break;
                case "durable":
                    Input.Unconfirmed.Confirm((long)message.Need("tick"));
                    break;
                case "restart":
                    Release.Announce(message);
                    break;
                case "stopped":
                    Input.ResendMove();
                    break;
                case "pong":
                    Input.Prediction?.Ponged((double)message.Need("t"), (long)message.Need("tick"));
                    break;
                case "error":
                    Refused(message);
                    break;
                case "bye":
                    Bye(message);
                    break;
            }
        }

        public void Apply(Update update)
        {
            Mirror.Apply(update);
            runs.Saw(update.Tick);
            Input.Prediction?.Updated(update, Mirror.Me);
            foreach (var reply in update.Replies) Input.Settle((long?)reply["seq"] ?? 0, new Answer(reply, update.Tick));
            GoOnline();
            listeners.Defer(() => listeners.Call(listeners.Updated, update.Tick));
        }

        private void Welcome(JObject message)
        {
            if (voided != null && (long?)message["id"] != Session?.Id)
            {
                Close(voided); // the credentials of the lost change are another player's
                return;
            }
            var changed = lostChange != null && (voided != null || (lostChange.Type == "rename" && message.Text("name") != lostChange.OldName));
            SettleLostChange(changed ? null : LostReply(Outcome.NotHandled));
            if (hello["token"] == null) TakeSecret(message);
            TakeTokens(message);
            evictions = message.Flag("resumed") && !Input.WasOnLastLink((long?)message["lastSeq"] ?? 0) ? evictions + 1 : 0;
            Admit(message);
            if (changed) listeners.Call(listeners.AccountChanged, Session!);
        }

        private void Queued(JObject message)
        {
            KeepNewGuest(message);
            serverFound = true;
            dialer.Route.Arrived();
            dialer.ForgetTries();
            var timeout = (double)message.Need("heartbeatTimeout");
            if (timeout != dialer.Heartbeat.HeartbeatTimeout) // or a queue that moves often would put off every ping
            {
                dialer.Heartbeat = (timeout, dialer.Heartbeat.StaleAfter);
                link!.StartHeartbeat();
            }
            Announce(new StateChange(Seeking, queue: ((int)message.Need("place"), (int)message.Need("waiting"))));
        }

        private void TakeTokens(JObject message)
        {
            // The rejoin token that this client has is kept only while it is sure to be this player's.
            var samePlayer = (string?)hello["token"] is { } offered && (offered == Token.Value || offered == RejoinToken.Value);
            if (message["rejoinToken"] != null || !samePlayer) RejoinToken.Set((string?)message["rejoinToken"]);
            Token.Set(message.Text("token"));
            hello = ResumeWith(message.Text("token"));
        }

        private void Admit(JObject message)
        {
            (Session, PlayerStatus, awaitingView) = (new Session(message), null, true);
            nextHellos.Clear();
            dialer.Route.Arrived();
            (Mirror.Player, Mirror.Interpolation.TickRate) = (Session.Id, Session.TickRate);
            dialer.Heartbeat = ((double)message.Need("heartbeatTimeout"), (double?)message["staleAfter"] ?? 0);
            wentBack = runs.Enter(Session, message.Need("run")) ?? wentBack;
            link!.StartHeartbeat();
            Input.Prediction?.Open(Session);
            Input.Open(link, Session, (long?)message["lastSeq"] ?? 0);
            Release.Enter(message);
        }

        /// <summary>Being online waits for the view, so that whoever awaited the login can read the world at once.</summary>
        private void GoOnline()
        {
            if (!awaitingView) return;
            awaitingView = false;
            dialer.ForgetTries();
            Announce(new StateChange(ClientState.Online));
            var (left, entered) = (world, Session!.World);
            world = entered;
            if (left != null && left != entered) listeners.Defer(() => listeners.Call(listeners.WorldChanged, entered));
            entering?.Resolve(Session);
            if (wentBack is { } loss) listeners.Defer(() => listeners.Call(listeners.WentBack, loss));
            (entering, wentBack) = (null, null);
            Release.Online();
        }

        private void TakeStatus(PlayerStatus status)
        {
            PlayerStatus = status;
            if (!status.InGame)
            {
                Mirror.Clear();
                GoOnline();
            }
            foreach (var (seq, request) in leaving.ToList())
            {
                if (status.Status == "dead" && !request.OwnBye && leaving.Remove(seq)) request.Saved.Resolve(false);
            }
            listeners.Call(listeners.PlayerStatusChanged, status);
        }

        private void Refused(JObject error)
        {
            var (cause, seq) = (new WorldException(error), (long?)error["seq"] ?? 0);
            if (State != ClientState.Online && !awaitingView)
            {
                KeepNewGuest(error);
                var tryAgain = cause.RetryAfter > TimeSpan.Zero || cause.MovedTo != null;
                serverFound |= tryAgain;
                if (tryAgain) Retry(cause);
                else if (cause.Code is not ("bad_credentials" or "unknown_guest") || !TryNext()) RecoverOrClose(cause);
            }
            else if (leaving.Remove(seq, out var request))
            {
                request.Saved.Reject(cause);
            }
            else if (accountChanges.Remove(seq, out var change))
            {
                change.Done.Reject(cause);
            }
            else if (!Input.Settle(seq, new Answer(Outcome.NotHandled, cause.Code, cause.Message)))
            {
                Input.Prediction?.Refused(seq);
                listeners.Call(listeners.Refused, cause);
            }
        }

        private void Bye(JObject message)
        {
            if (message.Flag("saved")) Input.Unconfirmed.Confirm(long.MaxValue);
            var cause = new WorldException(message);
            if (cause.MovedTo != null) Input.LeaveWorld();
            if (message.Flag("reconnect")) Retry(cause);
            else Close(cause, message.Flag("saved"));
        }

        private bool TryNext()
        {
            if (!nextHellos.TryDequeue(out var next)) return false;
            Redial(next);
            return true;
        }

        private void Redial(JObject next)
        {
            HangUp();
            hello = next;
            Dial();
        }
    }
}
