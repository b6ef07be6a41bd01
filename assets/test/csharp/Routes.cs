using System;
using System.Collections.Generic;

namespace Tickworld.Tests
{
    /// <summary>How a client follows its player between worlds, and what it makes of a change whose link was lost.</summary>
    internal static class Routes
    {
        private const string Isle = "'code':'moved','world':'isle','address':'http://127.0.0.1:2/isle/'";
        private const string Moved = "{'type':'bye','reconnect':true,'saved':true," + Isle + "}";

        public static void ATransferIsFollowedAtOnceAndSettlesWhatWasPending()
        {
            var server = FakeServer.Online();
            var late = server.Client.Command("wave");
            server.Hear(Moved).Open();
            Check.Equal(late.Done().Fate(), (false, Outcome.NotHandled, "moved"));
            Check.Equal((server.Url, (string?)server.Sent("resume")[0]["token"]), ("ws://127.0.0.1:2/isle/ws?announce", "t"));
            server.Drop().Redial();
            Check.Equal(server.Url, "ws://127.0.0.1:1/ws?announce");
        }

        public static void WorldsThatPointAtEachOtherAreGivenUpOn()
        {
            var server = FakeServer.Online(new ClientOptions { Retries = 3, RetryDelay = TimeSpan.FromMilliseconds(10) }).Hear(Moved);
            for (var tries = 0; tries < 50 && server.Client.State != ClientState.Closed; tries++) server.Hear("{'type':'error'," + Isle + "}").Run(100);
            Check.Equal((server.States[^1].Cause!.Code, server.Client.State, server.Sockets.Count), ("moved", ClientState.Closed, 1 + 4 + 3));
        }

        public static void CredentialsFollowToNoAddressThatIsUnsafe()
        {
            foreach (var address in new[] { "http://isle.example", "https://localhost:7780", "file:///isle" })
            {
                var server = new FakeServer(url: "wss://main.example/ws");
                var login = server.Client.Login(Credentials.Name("Zoë"));
                server.Open().Hear($"{{'type':'error','code':'moved','address':'{address}'}}");
                Check.Equal((login.Failure().Code, server.Sockets.Count), ("bad_address", 1));
            }
        }

        public static void ALogoutThatIsNeverAnsweredEnds()
        {
            var server = FakeServer.Online();
            var saved = server.Client.Logout();
            Check.True(!server.Run(7900).Client.State.Equals(ClientState.Closed), "it gave up early");
            server.Run(200);
            Check.Equal((saved.Done(), server.Client.State), (false, ClientState.Closed));
        }

        public static void TheNextLinkTellsWhatBecameOfAChange()
        {
            var server = FakeServer.Online();
            var unmade = server.Client.ChangePassword("old", "new");
            server.Drop().Redial().Welcome(",'name':'Zoë'").Reset();
            Check.Equal(unmade.Failure().Outcome, Outcome.NotHandled);

            var made = server.Client.ChangePassword("old", "new");
            server.Drop().Redial().Hear("{'type':'error','code':'invalid_token'}").Open();
            var login = server.Sent("login")[0];
            Check.Equal(((string?)login["name"], (string?)login["password"], (bool?)login["create"]), ("Zoë", "new", false));
            server.Welcome().Reset();
            Check.Equal((made.IsCompletedSuccessfully, server.Client.State), (true, ClientState.Online));

            var deleted = server.Client.DeleteAccount();
            server.Drop().Redial().Hear("{'type':'error','code':'invalid_token','voidedBy':'deletion'}");
            Check.Equal((deleted.IsCompletedSuccessfully, server.States[^1].Cause!.Code), (true, "logout"));
        }
    }

    /// <summary>Against the worlds of testkit.Ferry.</summary>
    internal static class Ferry
    {
        public static void AClientFollowsItsPlayerAndWaitsForItsWorld()
        {
            using var clients = new Clients();
            var (storage, worlds) = (new Storage(), new List<string>());
            var client = clients.Join("URL", "Sailor", new ClientOptions { Storage = storage });
            client.WorldChanged += worlds.Add;
            Check.True(clients.Await(client.Command("say", new { text = "sail to isle" }, durable: true)).Ok, "the ferry did not sail");
            clients.Until("the other world", () => worlds.Contains("isle"));
            Check.Equal((client.Session!.TickRate, Clients.Coins(client)), (10, 99));
            client.Close();

            client = clients.Add("URL", new ClientOptions { Storage = storage });
            var cause = Clients.LastCause(client);
            Check.Equal(clients.Await(client.Resume()).World, "isle");
            Check.Ask("stop-isle");
            clients.Until("news of the world", () => cause() is { Code: "world_down", World: "isle" });
            Check.Ask("start-isle");
            clients.Until("the world to be back", () => client.State == ClientState.Online);
        }

        public static void AClientIsToldWhyItCannotEnterOrLeave()
        {
            using var clients = new Clients();
            var client = clients.Add("URL");
            Check.Equal(clients.Refusal(client.LoginOrAsk(Credentials.Name("Outlaw"))).Code, "unknown_name");
            Check.Equal(clients.Refusal(client.Login(Credentials.Name("Outlaw"))).Message, "no <b>outlaws</b> here");

            var (seated, cause) = (clients.Join("URL", "Seated"), Clients.LastCause(client));
            (int, int)? queue = null;
            client.StateChanged += change => queue = change.Queue;
            var entering = client.Guest();
            clients.Until("a place in the queue", () => queue == (1, 1));
            clients.Await(seated.Command("say", new { text = "fight" }));
            var held = clients.Refusal(seated.Logout());
            Check.Equal((held.Message, held.RetryAfter > TimeSpan.FromSeconds(10)), ("you are in a fight", true));
            clients.Await(seated.Command("say", new { text = "yield" }));
            clients.Await(seated.Logout());
            clients.Await(entering);

            Check.Ask("close");
            clients.Until("news of the maintenance", () => cause() is { Code: "maintenance", Message: "Back at <b>noon</b>" });
            Check.Ask("open");
            clients.Until("the world to open", () => client.State == ClientState.Online);
            clients.Await(client.Logout());
        }
    }
}
