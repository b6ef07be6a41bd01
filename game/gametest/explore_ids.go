package gametest

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"

	"github.com/tickworld/tickworld/ecs"
)

// Ids are handed out in order, so leaving a step out of a run changes all the later ones. An action's
// arguments therefore name players by placeholders, and other ids follow the step that made them.

// placeholder stands for a player's id. No game is likely to use such a number.
func placeholder(player int) ecs.Entity { return 7_306_194_528_000_000 + ecs.Entity(player) }

// idShift is the next id to be handed out after one step: when that step was last taken, and in this run.
type idShift struct{ was, is ecs.Entity }

func (r *run) noteIDs(a *action) {
	next := r.world.server.World.Entities.NextID()
	r.idShifts, a.nextID = append(r.idShifts, idShift{a.nextID, next}), next
}

var longNumber = regexp.MustCompile(`\d{10,}`) // as every serial is, and every id but a player's

// shiftIDs returns arguments from an earlier run with the ids that their entities have in this one.
func (r *run) shiftIDs(args json.RawMessage) json.RawMessage {
	const maxIDsPerStep = 1 << 20
	return longNumber.ReplaceAllFunc(args, func(digits []byte) []byte {
		n, _ := strconv.ParseInt(string(digits), 10, 64)
		for _, shift := range r.idShifts {
			if id := ecs.Entity(n); id < shift.was && shift.was-id < maxIDsPerStep {
				return idText(id - shift.was + shift.is)
			}
		}
		return digits
	})
}

// fillInPlayers replaces the placeholders in arguments. A player who has never joined does so now.
func (r *run) fillInPlayers(args json.RawMessage) json.RawMessage {
	for player := range r.players {
		if text := idText(placeholder(player)); bytes.Contains(args, text) {
			if r.players[player].Player == nil {
				r.connect(player)
			}
			args = bytes.ReplaceAll(args, text, idText(r.players[player].ID))
		}
	}
	return args
}

func idText(id ecs.Entity) []byte { return strconv.AppendInt(nil, int64(id), 10) }
