package account

import (
	"errors"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// maxHolds is how many names a player's own renames may keep from others at once.
const maxHolds = 3

// Name is what a store indexes a name by.
type Name struct {
	Key string
	names.Looks
}

// NameOf returns what to index a name by.
func NameOf(name string) Name { return Name{names.Key(name), names.LooksOf(name)} }

// Hold keeps a name that was given up, and its look-alikes, from all other players for a while.
type Hold struct {
	Name
	Expires int64 // Unix milliseconds
}

// Namesake is a player who has or holds a name.
type Namesake struct {
	Player  ecs.Entity
	Key     string
	Held    bool
	Deleted bool // the name is held, and its account is gone
}

// CleanName returns a name as it is displayed, or a [*Refusal] that says why it cannot be one.
func CleanName(typed string) (string, error) {
	name, err := names.Clean(typed)
	switch {
	case errors.Is(err, names.ErrEmpty):
		return "", &Refusal{Code: protocol.EmptyName, Message: err.Error()}
	case err != nil:
		return "", &Refusal{Code: protocol.InvalidName, Message: err.Error()}
	}
	return name, nil
}

// takeName cleans a name, and fails if another player has or holds it, or one that looks like it.
// An operator overrides, and so ends, the holds of deleted accounts.
// The caller has locked the names: no index can keep looks unique, since older accounts may share one.
func takeName(tx Tx, player ecs.Entity, typed string, byOperator bool) (string, error) {
	name, err := CleanName(typed)
	if err != nil {
		return "", err
	}
	wanted := NameOf(name)
	others := slices.DeleteFunc(tx.Namesakes(wanted), func(n Namesake) bool { return n.Player == player })
	switch {
	case slices.ContainsFunc(others, func(n Namesake) bool { return !n.Held && n.Key == wanted.Key }):
		return "", ErrTaken
	case slices.ContainsFunc(others, func(n Namesake) bool { return !n.Held }):
		return "", ErrLookAlike
	case slices.ContainsFunc(others, func(n Namesake) bool { return !n.Deleted || !byOperator }):
		return "", ErrNameHeld
	}
	for _, n := range others {
		tx.SetHolds(n.Player, slices.DeleteFunc(tx.Holds(n.Player), func(h Hold) bool { return h.Key == n.Key }))
	}
	return name, nil
}

// rename gives an account a new name, and holds the former one.
func (d *draft) rename(r Request) error {
	name, err := takeName(d.tx, d.ID, r.Name, r.Generation == 0)
	if err != nil {
		return err
	}
	key := names.Key(name)
	holds := slices.DeleteFunc(d.tx.Holds(d.ID), func(h Hold) bool { return h.Key == key })
	if former := NameOf(d.Name); r.Hold > 0 && former.Key != key {
		if len(holds) >= maxHolds && r.Generation != 0 {
			return ErrRenamedOften
		}
		holds = append(holds, Hold{former, d.tx.Now() + r.Hold.Milliseconds()})
	}
	d.tx.SetHolds(d.ID, holds)
	d.setName("rename", name)
	return nil
}

// Was stands before the former name, in the audit trail's entry for a rename or a claim.
const Was = "was "

// FormerName returns the name that an entry's player gave up, if any.
func FormerName(entry port.Entry) string {
	if entry.Action != "rename" && entry.Action != "claim" {
		return ""
	}
	return strings.TrimPrefix(entry.Detail, Was)
}

func (d *draft) setName(action, name string) {
	d.tx.Rename(d.ID, name)
	d.audit(action, Was+d.Name)
	d.Name = name
	d.Revision++
}
