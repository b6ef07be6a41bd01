#nullable enable
namespace Tickworld.Internal
{
    using System;
    using System.Collections.Generic;
    using Newtonsoft.Json.Linq;

    /// <summary>Turns each frame of one link, in order, into an update. docs/reference/binary.md gives world.v2 byte by byte.</summary>
    internal sealed class DecoderV2
    {
        private const int Reset = 1, Ack = 2, Despawns = 4, Resources = 8, Spawns = 16, Changes = 32, Events = 64, Json = 128;

        /// <summary>By handle.</summary>
        private readonly Dictionary<long, Track> tracks = new();

        /// <summary>Null until the first reset.</summary>
        private Baselines? resources;
        private long ack;

        public Update Decode(byte[] frame)
        {
            var reader = new Reader(frame);
            var update = new Update { Tick = reader.Uvarint() };
            var flags = reader.Left > 0 ? reader.Byte() : 0;
            bool Has(int flag) => (flags & flag) != 0;
            bool Next(int list, out long handle) => (handle = Has(list) ? reader.Uvarint() : 0) != 0;

            if (Has(Reset))
            {
                (update.Reset, ack, resources) = (true, 0, new Baselines());
                tracks.Clear();
            }
            if (resources == null) throw new FormatException($"the first update, of tick {update.Tick}, is not a reset");
            update.Ack = ack = Has(Ack) ? reader.Varint() : ack;
            while (Next(Despawns, out var handle)) update.Despawns.Add(Despawn(reader, handle));
            if (Has(Resources)) update.Resources = resources.Read(reader);
            while (Next(Spawns, out var handle)) update.Spawns.Add(Spawn(reader, handle));
            while (Next(Changes, out var handle))
            {
                var delta = Find(handle).Change(reader);
                if (delta.Position != null || delta.Components != null) update.Changes.Add(delta);
            }
            StepTheRest(update);
            if (Has(Events)) Baselines.ReadEvents(reader, update);
            if (Has(Json)) update.Rest = (JObject)Reader.Json(reader.Bytes(reader.Left));
            if (reader.Left > 0) throw new FormatException("a binary update goes on past its end");
            return update;
        }

        private (long, DespawnReason) Despawn(Reader reader, long handle)
        {
            var id = Find(handle).Id;
            tracks.Remove(handle);
            var reason = (DespawnReason)reader.Byte();
            return (id, reason <= DespawnReason.Disconnected ? reason : DespawnReason.Removed);
        }

        private Entity Spawn(Reader reader, long handle)
        {
            var track = new Track(reader.Uvarint()) { Updated = true };
            if (!tracks.TryAdd(handle, track)) throw new FormatException($"a spawn with the handle {handle}, which is in use");
            return track.Spawn(reader);
        }

        private Track Find(long handle)
        {
            if (!tracks.TryGetValue(handle, out var track) || track.Updated)
            {
                throw new FormatException($"a change or despawn of the handle {handle}, which is not in view or is in the frame already");
            }
            track.Updated = true;
            return track;
        }

        /// <summary>Moves the walkers that the frame said nothing of.</summary>
        private void StepTheRest(Update update)
        {
            foreach (var track in tracks.Values)
            {
                var from = track.At;
                if (!track.Updated) track.Step();
                if (track.At != from) update.Changes.Add(new Delta { Id = track.Id, Position = track.At });
                track.Updated = false;
            }
        }
    }
}
