package persist

import (
	"bytes"
	"encoding/json"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/net/protocol"
)

// repair is an operator's new save for a player.
type repair struct {
	request uint64
	entry   port.Entry
	port.Repair
	result   port.LoadResult // of taking ownership of the player
	token    port.Token
	outdated bool // the stored save is no longer the one that the operator's request was checked against
}

// BeginRepair makes a session with no connection. Like any other it takes ownership of the player, keeps
// logins out, and writes in a checkpoint, so a repair cannot race a login in any world.
func (s *Saves) BeginRepair(request uint64, entry port.Entry, asked port.Repair) {
	who := ecs.Identity{Player: asked.Player, Name: asked.Name}
	s.repairs[who.Player] = &repair{request: request, entry: entry, Repair: asked, result: port.Failed}
	s.sessions.Reserve(who, true, "repair").RequestLoad(port.Load{Ask: true, TokenHash: port.NoToken, Repair: true})
}

// FinishRepair ends a repair's session. If this world came to own the player, its last checkpoint writes the save.
func (s *Saves) FinishRepair(repairing *session.Session, loaded *port.Loaded) {
	r := s.repairs[repairing.Identity().Player]
	r.result, r.token = loaded.Result, loaded.Token
	if r.result == port.Found && r.Replaces != nil && !bytes.Equal(r.Replaces, loaded.Digest()) {
		r.result, r.outdated = port.Failed, true
	}
	repairing.End(session.Disconnected, "", "")
}

// AnswerRepair tells the operator how it went, once the session's last checkpoint is durable.
func (s *Saves) AnswerRepair(player ecs.Entity) {
	r := s.repairs[player]
	delete(s.repairs, player)
	answer := port.Answer{ID: r.request}
	switch {
	case r.result == port.Found:
	case r.result == port.Elsewhere:
		answer.Code, answer.Message = protocol.AlreadyOnline, "the player has a session in another world: kick it first"
	case r.outdated:
		answer.Code, answer.Message = protocol.AlreadyOnline, "the player's save changed while its unique items were being checked, so nothing was written: try again"
	default:
		answer.Code, answer.Message = protocol.SaveUnavailable, "this world could not take the player over, so nothing was written"
	}
	s.port.Answer(answer)
}

// PrepareRepair returns a save that an operator wrote, with the goods of each component counted afresh, and the defaults
// that a login will add. It fails unless a player could be loaded from it. A member that no release has written is taken for a mistake.
func PrepareRepair(types *schema.Registry, text []byte) (prepared []byte, defaults []port.Amount, err error) {
	save, err := ReadPlayer(types, text, nil)
	if err == nil && len(text) > 0 {
		err = wire.DecodeStrictly(text, &document{})
	}
	if err != nil {
		return nil, nil, err
	}
	var members, components map[string]json.RawMessage
	for _, b := range save.bookings {
		if b.storedAs == "" {
			defaults = append(defaults, b.has...)
			continue
		}
		if members == nil { // it has just been read, so these cannot fail
			json.Unmarshal(text, &members)
			json.Unmarshal(members["components"], &components)
		}
		stored, _ := readStored(components[b.storedAs])
		stored.Goods = b.has
		components[b.storedAs], _ = json.Marshal(stored)
	}
	if members == nil {
		return text, defaults, nil
	}
	members["components"], _ = json.Marshal(components)
	prepared, err = json.Marshal(members)
	return prepared, defaults, err
}
