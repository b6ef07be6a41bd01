package systems

import (
	"slices"

	"github.com/tickworld/tickworld/internal/mail"
	"github.com/tickworld/tickworld/internal/sim"
	"github.com/tickworld/tickworld/internal/wire"
	"github.com/tickworld/tickworld/net/protocol"
)

// mostWithheld bounds the bytes of events and replies that wait for a client that is behind.
const mostWithheld = 1 << 20

// broadcast sends each connection what changed in its player's view. A player who left the world
// in this tick gets a last update, and the others get the despawn.
func broadcast(w *sim.World) {
	w.Frames.Reset()
	w.OfferNewcomers()
	var resources wire.List
	if w.Resources.Flags&sim.Changed != 0 {
		resources = slices.Clone(w.PublicResources(false))
	}
	var tooSlow []*sim.Conn
	for _, s := range w.Sessions() {
		player, last := s.Body, s.Departed == w.Tick
		if player == nil || !player.Visible() && !last {
			continue
		}
		news := news{player, w.Refresh(player), resources, last}
		if c := s.Conn; c != nil && c.Login == nil && !news.tell(w, c) {
			tooSlow = append(tooSlow, c)
		}
		for _, c := range w.Attached(player.ID) {
			if !news.tell(w, c) {
				tooSlow = append(tooSlow, c)
			}
		}
		if player.View.Events = sim.Emptied(player.View.Events); last {
			player.View.Clear()
		}
	}
	for _, c := range tooSlow {
		w.Dismiss(c, protocol.Bye{Code: protocol.ByeTooSlow, Message: "this connection reads too slowly"})
	}
}

// news is what one player has to hear in this tick.
type news struct {
	player *sim.Body
	*sim.Difference
	resources wire.List
	last      bool
}

// tell sends a connection its update, and reports whether it is keeping up.
func (n *news) tell(w *sim.World, c *sim.Conn) bool {
	if c.Behind && !n.last {
		for _, event := range n.player.View.Events {
			c.Events.Add(event)
		}
		return len(c.Events)+len(c.Replies) <= mostWithheld
	}

	u := &w.Frames.Update
	u.Clear()
	if c.Fresh {
		n.addWholeView(w, u)
	} else {
		n.addChanges(w, u, c.Binary)
	}
	u.Events.Add(c.Events)
	for _, event := range n.player.View.Events {
		u.Events.Add(event)
	}
	u.Replies.Add(c.Replies)
	if u.Empty() && !c.Acked && w.Tick-c.SentTick < uint64(w.Settings.TickRate) {
		return true
	}

	u.Tick, u.Ack = w.Tick, c.Ack
	frame, start := mail.Frame{Conn: c.ID}, len(w.Frames.Bytes)
	if c.Binary {
		frame.Kind, w.Frames.Bytes = mail.Binary, u.AppendPacked(w.Frames.Bytes)
	} else {
		w.Frames.Bytes = u.AppendText(w.Frames.Bytes)
	}
	frame.Data = w.Frames.Bytes[start:]
	w.Out.Frames = append(w.Out.Frames, frame)
	c.Fresh, c.Acked, c.SentTick, c.Events, c.Replies = false, false, w.Tick, nil, nil
	return true
}

func (n *news) addWholeView(w *sim.World, u *wire.Update) {
	u.Reset = true
	u.Resources.Add(w.PublicResources(true))
	u.Spawn.Add(w.OwnSpawnOf(n.player))
	for _, b := range n.player.View.Seen {
		u.Spawn.Add(w.SpawnOf(b))
	}
}

// addChanges lists the steps first, so that both forms of an update say the same in the same order.
func (n *news) addChanges(w *sim.World, u *wire.Update, binary bool) {
	u.Resources.Add(n.resources)
	for _, b := range n.Spawned {
		u.Spawn.Add(w.SpawnOf(b))
	}
	for _, b := range n.Stepped {
		addStep(w, u, b, binary)
	}
	if flags := n.player.Flags; flags&(sim.Changed|sim.Confided) != 0 {
		u.Change.Add(w.OwnChangeOf(n.player))
	} else if flags&sim.Stepped != 0 {
		addStep(w, u, n.player, binary)
	}
	for _, b := range n.Changed {
		u.Change.Add(w.ChangeOf(b))
	}
	for _, b := range n.Gone {
		u.Despawn.AddDespawn(b.ID, b.DespawnReason())
	}
}

func addStep(w *sim.World, u *wire.Update, b *sim.Body, binary bool) {
	if binary {
		u.Steps = b.AppendStep(u.Steps)
	} else {
		u.Change.Add(w.ChangeOf(b))
	}
}
