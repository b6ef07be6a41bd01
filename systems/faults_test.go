package systems_test

import (
	"io/fs"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

type brittleError struct{ text string }

func (e *brittleError) Error() string { return e.text }

// A nil pointer in an error is not a nil error, and its methods are game code too.
func TestACommandsErrorThatPanicsDoesNotEndTheWorld(t *testing.T) {
	for _, failure := range []error{(*brittleError)(nil), (*fs.PathError)(nil)} {
		registry, err := sim.Build(func(r *sim.Registry) {
			game.Command((*game.Game)(r), "try", func(*game.Tick, ecs.Entity, struct{}) error { return failure })
		}, func(any) error { return nil })
		equal(t, err, nil)
		w, faults := &world{t: t}, 0
		w.Server, err = rig.Start(rig.Config{Game: registry, Settings: port.DefaultSettings(), Store: memstore.New(), Fault: func(error) { faults++ }})
		equal(t, err, nil)

		alice := w.join("Alice")
		alice.Command("try", nil)
		equal(t, testkit.PanicOf(w.Step), "")
		equal(t, alice.Replies[0].Code, protocol.Internal)
		equal(t, faults, 1)
	}
}
