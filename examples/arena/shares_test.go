package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/game/gametest"
)

func gloryOf(w *gametest.World, players ...*gametest.Player) (points []int) {
	for _, p := range players {
		points = append(points, gametest.Get[glory](w, p.ID).Points)
	}
	return points
}

func TestGloryIsSplitAmongAllWhoStruckAndTheirPartiesNearby(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	carol, far := team(w, "Carol", "Far")
	idler := joinAt(w, "Idler", spot(25, 0))
	w.Tick().Place(bob.ID, spot(25, 0))
	ogre := spawnMonster(w.Tick(), "ogre", spot(27, 0))
	hurt(w.Tick(), alice.ID, ogre, 499)
	hurt(w.Tick(), carol.ID, ogre, 1)
	equal(t, gloryOf(w, alice, bob, carol, far, idler), []int{10, 10, 10, 0, 0})
}

func TestAMemberWhoseLinkIsDownGetsAShareHoweverLateItReturns(t *testing.T) {
	for name, c := range map[string]struct {
		leave       func(w *gametest.World, bob *gametest.Player)
		glory, gems int
	}{
		"link lost":            {func(_ *gametest.World, bob *gametest.Player) { bob.Drop() }, 35, 20},
		"link lost in a fight": {func(w *gametest.World, bob *gametest.Player) { fightFor(w.Tick(), bob.ID, fightLasts); bob.Drop() }, 35, 20},
		"logged out":           {func(_ *gametest.World, bob *gametest.Player) { bob.Logout() }, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := quiet(t)
			alice, bob := team(w, "Alice", "Bob")
			enter(w, alice, "The crypt")
			enter(w, bob, "The crypt")
			c.leave(w, bob)
			slayAll(w, alice) // five guards
			slayAll(w, alice) // the lich
			w.Run(2 * fightLasts)
			w.Restart()
			w.Skip(24 * time.Hour)
			bob.Rejoin()
			w.Run(2 * time.Second)
			told := 0
			for _, s := range gametest.Events[shared](bob) {
				told += s.Spoils[gem]
			}
			equal(t, []int{gloryOf(w, bob)[0], carriedBy(w, bob)[gem], told}, []int{c.glory, c.gems, c.gems})
		})
	}
}

func TestAMemberWhoFallsAsTheLichDoesKeepsItsShare(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	enter(w, alice, "The crypt")
	enter(w, bob, "The crypt")
	slayAll(w, alice) // five guards
	hurt(w.Tick(), all[monster](w)[0], bob.ID, 100)
	slayAll(w, alice) // the lich
	enter(w, alice, "Way out")
	w.Run(deathLasts + 2*time.Second)
	equal(t, []int{carriedBy(w, bob)[gem], carriedBy(w, bob)[blade]}, []int{20, 1})
}
