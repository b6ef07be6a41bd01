package gametest

import (
	"github.com/tickworld/tickworld/net/protocol"
)

// Follow does what a client does after [game.Tick.Transfer] to another world: it steps until the player
// is told where to go, and then until it is there. It fails the test if the player was not transferred.
func (p *Player) Follow() {
	w := p.world
	w.t.Helper()
	for left := w.config.Settings.Ticks(2 * w.config.Settings.SaveEvery); left > 0 && p.client.Bye == nil; left-- {
		w.Step()
	}
	bye := p.client.Bye
	if bye == nil || bye.Code != protocol.ByeMoved || bye.World == "" {
		w.t.Fatalf("%s has not been transferred to another world, so cannot follow", p.name)
		return
	}
	p.MoveTo(w.Named(bye.World))
}

// World returns the world that the player last joined.
func (p *Player) World() *World { return p.world }
