package replicate

import (
	"encoding/json"

	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/net/protocol"
)

// Rename tells those who see a player that its name has changed in this tick.
func (vs *Views) Rename(player entity.Slot) { vs.renamed = append(vs.renamed, player) }

// renames returns the "renames" of a view's update, or nothing. A player that it spawns has its new name already.
func (vs *Views) renames(v *view, d *diff) []byte {
	if (d.flags|vs.flags[v.player])&renamed == 0 {
		return nil
	}
	var list []protocol.Rename
	add := func(slots ...entity.Slot) {
		for _, s := range slots {
			if vs.flags[s]&renamed != 0 {
				list = append(list, protocol.Rename{ID: vs.entities.ID(s), Name: vs.sessions.At(s).Identity().Name})
			}
		}
	}
	add(v.player)
	add(d.kept...)
	for _, e := range d.watched {
		if e.before != stranger {
			add(e.slot)
		}
	}
	return encodeRenames(list)
}

func encodeRenames(list []protocol.Rename) []byte {
	if list == nil {
		return nil
	}
	encoded, _ := json.Marshal(list) // ids and strings cannot fail
	return encoded
}
