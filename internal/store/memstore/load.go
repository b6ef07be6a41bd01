package memstore

import (
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

// Loading is a load that is under way. It may have to wait for another world.
type Loading struct {
	Request *Notice // for the player's release, once it has asked

	writer *Writer
	load   port.Load
	owner  *Writer // whom it asked
}

// Load begins to acquire a player and read its save. Call Try until it is done, and then Close.
func (l *Writer) Load(load port.Load) *Loading { return &Loading{writer: l, load: load} }

// Try makes one try to own the player. With an error, the result is [port.Failed].
func (p *Loading) Try() (loaded port.Loaded, done bool, err error) {
	s, load := p.writer.store, p.load
	a := s.Accounts[load.Player]
	route, away := p.writer.Locate(load.Player)
	switch {
	case !p.writer.Current():
		return port.Loaded{ID: load.ID, Result: port.Failed}, true, store.ErrFenced
	case a == nil:
		return port.Loaded{ID: load.ID, Result: port.Missing}, true, nil
	case away && !load.Repair:
		return port.Loaded{ID: load.ID, Result: port.Moved, Route: route}, true, nil
	case p.writer.acquire(load.Player):
		return port.Loaded{ID: load.ID, Generation: a.Generation, Profile: a.Profile(), Token: a.Token, Route: route, Save: a.Save, Parts: a.Parts}, true, nil
	case load.Ask && p.Request == nil:
		p.owner, p.Request = s.Owners[load.Player], &Notice{
			Notice:  port.Notice{Player: load.Player, Release: true, Takeover: load.Takeover, TokenHash: load.TokenHash},
			Expires: s.Now.Add(store.ReleaseWait),
		}
		p.owner.row.Notices = append(p.owner.row.Notices, p.Request)
	}
	waiting := p.Request != nil && s.Now.Before(p.Request.Expires)
	return port.Loaded{ID: load.ID, Result: port.Elsewhere, RetryAfter: store.ElsewhereRetry.Milliseconds()}, !waiting, nil
}

// Close withdraws the request, if there is one. Otherwise it is left to expire.
func (p *Loading) Close() {
	if p.Request != nil {
		p.owner.DeleteNotices(p.Request)
	}
}

// NoteOutage says that the store is out of this writer's reach now. An outage of the database lapses
// every lease, so it gives the others one lease's time to come back before it fences any.
func (l *Writer) NoteOutage() { l.lastDown = l.store.Now }

// acquire takes a player who is free, already ours, or owned by a world whose lease has lapsed.
func (l *Writer) acquire(player ecs.Entity) (won bool) {
	s := l.store
	if owner := s.Owners[player]; owner.Current() && owner != l && !l.fence(owner) {
		return false
	}
	s.Owners[player] = l
	return true
}

// fence ends another world's writer if its lease has lapsed.
func (l *Writer) fence(owner *Writer) (fenced bool) {
	if s := l.store; s.Leased(owner.World) || s.Now.Before(l.lastDown.Add(l.lease)) {
		return false
	}
	owner.End()
	return true
}

// release gives up this world's players, and drops the requests for them.
func (l *Writer) release(players []ecs.Entity) {
	for _, player := range players {
		if owner := l.store.Owners[player]; owner != nil && owner.World == l.World {
			delete(l.store.Owners, player)
		}
	}
	l.row.Notices = slices.DeleteFunc(l.row.Notices, func(n *Notice) bool { return n.Release && slices.Contains(players, n.Player) })
}
