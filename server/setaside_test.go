package server_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestAnOperatorSetsAsideALetterThatHangsTheWorld(t *testing.T) {
	t.Parallel()
	type harvest struct{ Hang bool }
	var handled atomic.Int32
	release := make(chan struct{})
	defer close(release)
	farm := program{install: func(g *game.Game) {
		game.Letter(g, "harvest", func(_ *game.Tick, _ ecs.Entity, h harvest) error {
			if h.Hang {
				<-release
			}
			handled.Add(1)
			return nil
		})
		g.Once("sow", func(t *game.Tick) {
			t.PostWorld(t.World(), harvest{Hang: true})
			t.PostWorld(t.World(), harvest{})
		})
	}}
	data := "--data=" + t.TempDir()
	hung := farm.serve(t, data, "--shutdown-timeout=200ms")
	testkit.Eventually(t, "the log to name the letter", func() bool { return strings.Contains(hung.log.String(), "in=letter/harvest letter=1") })
	_, err := farm.command(t, "set-aside", data, "1")
	holds(t, fmt.Sprint(err), "in use by another process")
	hung.stop()

	printed, err := farm.command(t, "set-aside", data, "1")
	must(t, err)
	holds(t, printed, `"harvest", is set aside`)
	world := farm.serve(t, data)
	testkit.Eventually(t, "the other letter", func() bool { return handled.Load() == 1 })
	waiting, _ := get(t, 200, world.operate+"/letters", world.token...)
	holds(t, waiting, `"setAside":"operator"`)
}
