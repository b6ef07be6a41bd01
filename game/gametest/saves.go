package gametest

import (
	"bytes"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store/memstore"
)

// PutSave gives a player who is offline a stored save, as PUT /players/{name}/save does, and makes
// the account if there is none. The JSON is the "save" that GET /players/{name} shows.
// It fails the test if the game could not load it.
func (w *World) PutSave(name string, save []byte) ecs.Entity {
	w.t.Helper()
	acct := w.config.Store.Account(name)
	if acct == nil {
		var err error
		if acct, err = w.config.Store.Create(account.New{Name: name}); err != nil {
			w.t.Fatalf("%q cannot be a player: %v", name, err)
		}
	}
	w.cluster.foreignSaves = true
	save = bytes.TrimPrefix(save, []byte("\uFEFF")) // which some editors put first
	answer := w.ask(port.Request{Repair: &port.Repair{Player: acct.ID, Name: acct.Name, Save: save}})
	if answer.Code != "" {
		w.t.Fatalf("the save of %s is refused: %s", name, answer.Message)
	}
	return acct.ID
}

// Save returns a player's save as of its last checkpoint, in the form that [World.PutSave] takes.
func (w *World) Save(name string) []byte {
	w.t.Helper()
	acct := w.config.Store.Account(name)
	if acct == nil {
		w.t.Fatalf("there is no player named %q", name)
		return nil
	}
	return bytes.Clone(port.JoinSave(acct.Save, acct.Parts))
}

// From starts the world from a copy of what package datafolder has read.
//
// Real data can hold a real payment, as a durable job that is unfinished or a letter that starts one.
// So in this world a durable job waits until [Stub] replaces its work, unless [RunDurableJobs] is given.
func From(data *port.Contents) Option {
	return Option{func(w *World) {
		w.config.Store, w.config.Name, w.jobs.realData = memstore.NewCopy(data), data.World, true
		w.cluster.foreignSaves = true
	}}
}
