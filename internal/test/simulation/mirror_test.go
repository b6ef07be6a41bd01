package simulation

import (
	"encoding/json"
	"strconv"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
)

// truth is a world after a tick, read from its components. It owes nothing to the core's grid,
// views, marks or encoded bytes.
type truth struct {
	inWorld []*body
	all     []*body // and the players who have left it
	saved   []*body // the weather, the chests, and the players whose last save has not been committed
	weather int64
}

type body struct {
	record
	id     ecs.Entity
	name   string
	placed bool
	hidden bool
	lasts  bool // it is a persistent space
	shown  []shown
}

// shown is a component that clients may be sent.
type shown struct {
	name                    string
	n                       int64
	ownerOnly, watchersOnly bool
}

func (b *body) player() bool { return b.id != 0 && b.id < port.FirstNonPlayerID }

func (p *process) survey() *truth {
	w := p.World
	t := &truth{weather: entity.Resource[weather](w.Entities).Stored(entity.World).(*weather).N}
	t.saved = append(t.saved, &body{record: record{page: t.weather}})
	wallets, chests, diaries := entity.Component[wallet](w.Entities), entity.Component[chest](w.Entities), entity.Component[diary](w.Entities)
	badges, glows := entity.Component[badge](w.Entities), entity.Component[glow](w.Entities)
	read := func(from entity.Slot) *body {
		b := &body{id: w.Entities.ID(from), name: w.Sessions.At(from).Identity().Name}
		b.at, b.placed = w.Space.Position(from)
		if v, has := wallets.Get(from); has {
			b.coins, b.shown = v.N, append(b.shown, shown{name: "wallet", n: v.N, ownerOnly: true})
		}
		if v, has := chests.Get(from); has {
			b.coins, b.shown = v.N, append(b.shown, shown{name: "chest", n: v.N})
		}
		if v, has := badges.Get(from); has {
			b.badge, b.shown = v.N, append(b.shown, shown{name: "badge", n: v.N})
		}
		if v, has := glows.Get(from); has {
			b.shown = append(b.shown, shown{name: "glow", n: v.N})
		}
		if v, has := diaries.Get(from); has {
			b.page = v.N
		}
		readSecrets(w, from, b)
		p.readPouch(from, b)
		t.all = append(t.all, b)
		return b
	}
	for _, from := range w.Entities.Select(entity.Filter{}) {
		b := read(from)
		if t.inWorld = append(t.inWorld, b); b.player() || b.lasts || chests.Has(from) {
			t.saved = append(t.saved, b)
		}
	}
	committed := p.db.Worlds[p.world].Checkpoint
	for _, s := range w.Sessions.All() {
		if s.HasPlayed() && !s.InWorld() {
			if b := read(s.Slot()); !s.SavedBy(committed) {
				t.saved = append(t.saved, p.asSaved(s.Slot(), *b))
			}
		}
	}
	return t
}

// checkMirror compares what a client has pieced together from its updates with every entity in the world.
func (c *client) checkMirror(t *truth) {
	p, w := c.at, c.at.World
	var self *body
	for _, b := range t.inWorld {
		if b.id == c.entity() {
			self = b
		}
	}
	if self == nil || c.behind {
		c.roomySince = 0
		return
	}
	c.checkMotion()
	var mayBeSeen, matched int
	var missing ecs.Entity
	for _, b := range t.inWorld {
		allowed, due := p.play.sight(self, b)
		if allowed {
			mayBeSeen++
		}
		if c.Sees(b.id) && allowed {
			matched++
			c.checkEntity(self, b)
		} else if due {
			missing = b.id
		}
	}
	if matched != len(c.Entities) || !c.Sees(self.id) {
		p.fail("mirror", "connection %d sees %d entities, of which %d are in sight; itself: %v", c.Conn, len(c.Entities), matched, c.Sees(self.id))
	}
	if seen := c.Resources["weather"]; len(c.Resources) != 1 || !isNumber(seen, t.weather) {
		p.fail("mirror", "connection %d has the weather as %s, not %d", c.Conn, seen, t.weather)
	}

	// A view that had to leave something out may take a second to fill up again.
	most := p.settings.MaxVisible
	capped := most > 0 && most < 100 // no run has a hundred entities
	if capped && (mayBeSeen > most || c.roomySince == 0) {
		c.roomySince = w.Tick
	}
	switch {
	case capped && matched > most:
		p.fail("mirror", "connection %d sees %d entities, past the limit of %d", c.Conn, matched, most)
	case missing == 0:
		p.count("mirror complete")
	case capped && w.Tick-c.roomySince <= uint64(p.settings.TickRate):
		p.count("mirror crowded")
	default:
		p.fail("mirror", "connection %d does not see entity %d, which is in sight", c.Conn, missing)
	}
}

func (c *client) checkEntity(self, b *body) {
	if b != self && b.hidden {
		c.at.count("watched while hidden")
	} else if b.placed && b.at.Space() != self.at.Space() {
		c.at.count("watched in another space")
	}
	seen, expected, same := c.Entities[b.id], 0, true
	for _, component := range b.shown {
		if b == self || !component.ownerOnly && (!component.watchersOnly || c.at.play.watching(self, b)) {
			expected++
			same = same && isNumber(seen.Components[component.name], component.n)
		}
	}
	if !same || len(seen.Components) != expected || seen.Position != b.at || seen.Nowhere == b.placed || seen.Name != b.name {
		text, _ := json.Marshal(seen)
		c.at.fail("mirror", "connection %d of player %d has %s, which is really %q at %v with %v", c.Conn, c.entity(), text, b.name, b.at, b.shown)
	}
}

func isNumber(data []byte, n int64) bool {
	var room [32]byte
	return string(data) == string(append(strconv.AppendInt(append(room[:0], `{"n":`...), n, 10), '}'))
}
