// Package replicate owns what clients know. It does interest management, which decides what is in each player's
// view, and sends each connection the deltas and events that keep its copy of that view right.
package replicate

import (
	"slices"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/space"
	"github.com/tickworld/tickworld/internal/delta"
)

// Views holds the views of one world's players.
type Views struct {
	port     *port.Port
	entities *entity.Table
	space    *space.Map
	sessions *session.Table

	views      *entity.BySlot[*view]
	streams    map[port.ConnID]*stream
	flags      []flags            // by slot
	offers     lists[entity.Slot] // what may have come into sight in this tick, or left it
	events     lists[*event]      // of this tick
	renamed    []entity.Slot      // in this tick
	announced  *announcements     // nil until this tick has one
	candidates []entity.Slot      // scratch space

	builders   [port.MaxWorkers]*builder // each is made when its worker first runs
	caches     [port.Formats]cache
	broadcasts uint64
	built      [][]outgoing // for each session
}

// NewViews returns the views of a world that has no player yet.
func NewViews(p *port.Port, entities *entity.Table, m *space.Map, sessions *session.Table) *Views {
	return &Views{
		port: p, entities: entities, space: m, sessions: sessions,
		views: entity.NewBySlot[*view](entities), streams: map[port.ConnID]*stream{},
		offers: newLists[entity.Slot](entities), events: newLists[*event](entities),
	}
}

// Broadcast sends each connection what changed in its player's view. One that leaves in
// this tick gets a last update. It returns the connections that have fallen too far behind to keep.
func (vs *Views) Broadcast() (tooSlow []*session.Conn) {
	vs.broadcasts++
	vs.gatherFlags()
	for i := range vs.caches {
		if c := &vs.caches[i]; c.used {
			c.latest = grown(c.latest, vs.entities)
		}
	}
	if vs.announced != nil {
		vs.announced.encode(port.JSON, delta.JSON{})
		vs.announced.encode(port.Binary2, new(delta.Binary))
	}
	players := vs.sessions.All()
	vs.built = slices.Grow(vs.built[:0], len(players))[:len(players)]
	vs.port.Parallel.Run(len(players), func(worker, i int) { vs.built[i] = vs.builder(worker).build(players[i]) })
	for _, built := range vs.built {
		for i := range built {
			if out := &built[i]; out.tooSlow {
				tooSlow = append(tooSlow, out.conn)
			} else {
				out.conn.SendFrame(out.frame)
			}
		}
	}
	for worker, b := range vs.builders {
		if b != nil {
			vs.builder(worker).endTick() // even one that had no work, so that it lets go of its frames
		}
	}
	clear(vs.built)
	vs.clearFlags()
	vs.offers.clear()
	vs.events.clear()
	vs.announced = nil
	return tooSlow
}

// getsUpdates reports whether a player is in the world, or has left it in this tick.
func (vs *Views) getsUpdates(player *session.Session) bool {
	return player.InWorld() || player.HasPlayed() && vs.entities.IsDirty(player.Slot(), space.Sight)
}

func (vs *Views) viewOf(player entity.Slot) *view {
	v := vs.views.At(player)
	if *v == nil {
		*v = &view{player: player}
	}
	return *v
}

// Census counts what is kept for connections, so that a test can see that nothing is left over.
func (vs *Views) Census(counts map[string]int) { counts["streams"] = len(vs.streams) }
