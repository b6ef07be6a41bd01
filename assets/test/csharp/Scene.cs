using System.Collections.Generic;
using System.Linq;

namespace Tickworld.Tests
{
    /// <summary>What an engine's script does, for docs/reference/csharp.md. A dictionary stands in for the screen.</summary>
    internal sealed class Scene
    {
        private readonly Dictionary<Entity, Offset> figures = new();
        private readonly Client client;

        private Scene(string url)
        {
            client = new Client(url, new ClientOptions { Predict = Tiles.Slide });
            client.Spawned += entity => figures.Add(entity, default);
            client.Despawned += (entity, _) => figures.Remove(entity);
        }

        public static void OthersAreDrawnAroundTheCamera()
        {
            using var clients = new Clients();
            var (scene, bob) = (new Scene(Check.Env("URL")), clients.Join("URL", "Bob"));
            scene.client.Login(Credentials.Name("Alice"));
            clients.Until("Bob to fall behind", () =>
            {
                scene.OnFrame(0.5, 0);
                return scene.figures.Values.Any(metres => metres.X < -1 && metres.Y == 0);
            });
            Check.Equal(scene.figures[scene.client.Me!], default);
            scene.client.Dispose();
        }

        private void OnFrame(double stickX, double stickY)
        {
            client.Move(stickX, stickY);
            client.Poll();
            if (client.Me == null) return;
            var camera = client.Interpolate(client.Me);
            foreach (var entity in client.Entities.Values)
            {
                if (!entity.Nowhere) figures[entity] = camera.To(client.Interpolate(entity)) * 0.001; // in metres
            }
        }
    }
}
