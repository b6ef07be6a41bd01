package simulation

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/memstore"
)

var historyMustHappen = []string{"version: login", "version: interval", "version: logout", "version: replaced", "history thinned"}

// watchHistory returns the checks to make once a checkpoint has been applied: the save that a stay
// in a world began with, and the one that it ended with, are both in the player's history.
func (p *process) watchHistory(c *cut) (check func()) {
	db := p.db
	found, newest, length := map[ecs.Entity][]byte{}, map[ecs.Entity]int64{}, map[ecs.Entity]int{}
	for _, save := range c.Players {
		if a := db.Accounts[save.Player]; a != nil && db.writers[a.ID] != p.Writer {
			found[a.ID], db.writers[a.ID] = port.JoinSave(a.Save, a.Parts), p.Writer
		}
	}
	for _, keep := range c.Keeps {
		if a := db.Accounts[keep.Player]; a != nil && a.History != nil {
			newest[a.ID], length[a.ID] = a.History[0].ID, len(a.History)
		}
	}
	return func() {
		for _, save := range c.Players {
			if before := found[save.Player]; len(before) > 0 {
				p.check(hasVersion(db.Accounts[save.Player], before), "history", "the save that player %d came with is lost", save.Player)
			}
		}
		for _, player := range c.Released {
			if db.writers[player] != p.Writer {
				continue // it never got the player
			}
			a := db.Accounts[player]
			if _, repaired := db.repairs[db.records[player].page]; a != nil && !repaired && !c.final {
				p.check(hasVersion(a, port.JoinSave(a.Save, a.Parts)), "history", "player %d left no version", player)
			}
			delete(db.writers, player)
		}
		for _, keep := range c.Keeps {
			if a := db.Accounts[keep.Player]; a != nil && a.History != nil && a.History[0].ID != newest[a.ID] {
				p.check(len(a.History) <= store.MaxVersions, "history", "player %d has %d versions", a.ID, len(a.History))
				if p.count("version: " + string(a.History[0].Cause)); len(a.History) <= length[a.ID] {
					p.count("history thinned")
				}
			}
		}
	}
}

func hasVersion(a *memstore.Account, save []byte) bool {
	return slices.ContainsFunc(a.History, func(v memstore.Version) bool { return bytes.Equal(port.JoinSave(v.Save, v.Parts), save) })
}

// newEntry returns an entry for the audit trail that is like no other.
func (p *process) newEntry(action string) port.Entry {
	p.db.entries++
	return port.Entry{Action: action, Detail: fmt.Sprint(p.db.entries)}
}

// checkTrail sees that an operator's change is entered once if it was made, and otherwise not at all.
func (p *process) checkTrail(entry port.Entry, made bool) {
	first := slices.Index(p.db.Audit, entry)
	p.check(first >= 0 == made && !slices.Contains(p.db.Audit[first+1:], entry), "audit", "%+v was made: %v, and is entered at %d", entry, made, first)
}
