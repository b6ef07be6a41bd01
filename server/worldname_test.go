package server_test

import (
	"path/filepath"
	"testing"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestInstallKnowsItsWorldInServeReplayAndTests(t *testing.T) {
	t.Parallel()
	var last string
	p := program{install: func(g *game.Game) { last = g.World() }}
	expect := func(where, want string) {
		t.Helper()
		if last != want {
			t.Errorf("in %s the world is %q, want %q", where, last, want)
		}
		last = ""
	}
	recording := filepath.Join(t.TempDir(), "run.rec")
	must(t, p.serve(t, "--world=east", "--record="+recording).stop())
	expect("serve", "east")
	_, err := p.command(t, "replay", recording)
	must(t, err)
	expect("replay", "east")
	gametest.New(t, p.install).Beside("west")
	expect("gametest", "west")
	_, err = game.Bindings(p.install)
	must(t, err)
	expect("Bindings", "main")
}
