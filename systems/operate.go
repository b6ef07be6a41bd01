package systems

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/net/protocol"
)

// operate runs operators' commands, posts their letters, starts their repairs, announces their restarts and closes the world for them.
func operate(w *sim.World) {
	w.Sessions.ExpireRestart()
	for _, request := range w.In.Requests {
		switch {
		case request.Notice != nil: // evict has seen to it
		case w.Stopping():
			decline(w, request.ID, protocol.InvalidState, shutdownMessage)
		case request.Command != nil:
			runOperatorCommand(w, request.ID, request.Entry, request.Command)
		case request.Repair != nil:
			beginRepair(w, request.ID, request.Entry, request.Repair)
		case request.Restart != nil:
			w.Sessions.AnnounceRestart(*request.Restart)
			w.Saves.Audit(request.Entry)
			w.Saves.AnswerWhenDurable(port.Answer{ID: request.ID})
		case request.Maintenance != nil:
			w.Admission.SetMaintenance(*request.Maintenance)
			w.Saves.Audit(request.Entry)
			w.Saves.AnswerWhenDurable(port.Answer{ID: request.ID})
		case request.Spaces != nil:
			named, _ := json.Marshal(w.Entities.NameSpaces(request.Spaces)) // names and numbers cannot fail
			w.Answer(port.Answer{ID: request.ID, Result: named})
		case request.Post != nil:
			w.Mail.PostFromOutside(request.ID, request.Entry, request.Post)
		case request.Amendment != nil:
			beginAmendment(w, request.ID, request.Entry, request.Amendment)
		}
	}
}

func decline(w *sim.World, request uint64, code protocol.Code, why string) {
	w.Answer(port.Answer{ID: request, Code: code, Message: why})
}

func runOperatorCommand(w *sim.World, request uint64, entry port.Entry, call *port.Command) {
	command := w.Rules.OperatorCommands[call.Name]
	if command == nil {
		decline(w, request, protocol.UnknownCommand, fmt.Sprintf("the game has no operator command %.64q", call.Name))
		return
	}
	args, err := wire.Normalize(call.Args)
	if err != nil {
		decline(w, request, protocol.BadArgs, err.Error())
		return
	}
	reply := w.RunCommand(command, 0, args)
	if !reply.OK {
		entry.Detail += " (failed: " + string(reply.Code) + ")"
		w.Saves.Audit(entry)
		decline(w, request, reply.Code, reply.Message)
		return
	}
	w.Saves.Audit(entry)
	w.Saves.AnswerWhenDurable(port.Answer{ID: request, Result: reply.Result})
}

func beginRepair(w *sim.World, request uint64, entry port.Entry, repair *port.Repair) {
	save := bytes.TrimSpace(repair.Save)
	if string(save) == "null" {
		save = nil // how an empty save is shown
	}
	if save, defaults, err := persist.PrepareRepair(w.Rules.Registry, save); err != nil { // first, so that nobody is kicked for nothing
		decline(w, request, protocol.BadArgs, "the game cannot load this save: "+err.Error())
	} else if repair.DryRun {
		var goods []port.Amount
		if w.Rules.HasGoods() {
			goods = append([]port.Amount{}, persist.Difference(nil, append(defaults, persist.Booked(save, nil)...))...)
		}
		counted, _ := json.Marshal(goods) // names and numbers cannot fail
		w.Answer(port.Answer{ID: request, Result: counted})
	} else if world := port.BoundTo(save); world != "" && w.Transfers.Directory.Find(world).Name == "" {
		decline(w, request, protocol.BadArgs, fmt.Sprintf("this save is bound to the world %.64q, which has never run on this store", world))
	} else if w.Sessions.Of(repair.Player) != nil {
		decline(w, request, protocol.AlreadyOnline, "the player has a session: kick it first")
	} else {
		w.Saves.BeginRepair(request, entry, port.Repair{Player: repair.Player, Name: repair.Name, Save: save, Restore: repair.Restore, Replaces: repair.Replaces})
	}
}

func beginAmendment(w *sim.World, request uint64, entry port.Entry, a *port.Amendment) {
	if !a.Sole && a.From.World == "" && w.Sessions.Of(a.From.Player) == nil {
		release(w, port.Notice{Player: a.From.Player}) // in case this world owns the player with no session
	}
	w.Letters.Amend(request, entry, *a)
}
