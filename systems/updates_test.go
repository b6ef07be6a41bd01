package systems_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

func TestAnUpdateHoldsOnlyWhatChanged(t *testing.T) {
	w := newWorld(t, allAtOrigin)
	bob, alice := w.admit(w.ConnectFrom("192.0.2.1", port.JSON).Login("Bob")), w.join("Alice")
	id := alice.Welcome.ID
	alice.Command("earn", 5)
	alice.Move(east)
	w.Step()
	equal(t, bob.Last, protocol.Update{Tick: w.World.Tick, Change: []protocol.Change{{ID: id, Position: new(ecs.At(250, 0, 0))}}})

	alice.Move(ecs.Offset{})
	game.Edit[coins](w.game(), id) // marked, but the same
	heard := bob.Tick
	w.steps(19)
	equal(t, bob.Tick, heard)
	w.Step()
	equal(t, bob.Last, protocol.Update{Tick: heard + 20})
}

func TestFractionsOfAMillimetreCarryOver(t *testing.T) {
	w := newWorld(t, allAtOrigin, func(s *port.Settings) { s.Speed = 7 })
	alice := w.join("Alice")
	alice.Move(ecs.Offset{X: -3e300, Y: 4e300})
	w.Run(10 * time.Second)
	equal(t, alice.Entities[alice.Welcome.ID].Position, ecs.At(-42, 56, 0))
}

func TestInputPastTheAllowanceWaitsAndPastTheBoundEndsTheConnection(t *testing.T) {
	w := newWorld(t)
	alice, bob := w.join("Alice"), w.join("Bob")
	for range 600 { // a full burst
		alice.Command("earn", 1)
	}
	bob.Command("earn", 1)
	w.Step()
	equal(t, [2]int{len(alice.Replies), len(bob.Replies)}, [2]int{16, 1})
	w.Run(2 * time.Second)
	for i, reply := range alice.Replies {
		equal(t, reply, protocol.Reply{Seq: int64(i + 1), OK: true})
	}
	equal(t, seenCoins(t, alice, alice.Welcome.ID), 700)

	for range 1025 {
		alice.Move(east)
	}
	w.Step()
	saidBye(t, alice, protocol.ByeRateLimited, false)
	equal(t, w.state("Alice"), ecs.Suspended)
}

func TestAClientThatFallsBehindCatchesUpAndMissesNoEvent(t *testing.T) {
	w := newWorld(t)
	alice := w.join("Alice")
	alice.Do(port.Behind)
	alice.Command("earn", 5)
	heard := alice.Tick
	for i := range 30 {
		w.game().SendAll(note{i})
		w.Step()
	}
	equal(t, alice.Tick, heard)
	alice.Do(port.Drained)
	w.Step()
	equal(t, !alice.Last.Reset && len(alice.Last.Replies) == 1 && len(alice.Events) == 30, true)
	equal(t, testkit.Decode[note](t, alice.Events[29].Data), note{29})

	alice.Do(port.Behind)
	for range 80_000 {
		w.game().SendAll(note{})
	}
	w.Step()
	saidBye(t, alice, protocol.ByeTooSlow, false)
	w.Step()
	equal(t, w.savedCoins("Alice"), 105)
}

func TestMaxVisiblePrefersTheNearest(t *testing.T) {
	w := newWorld(t, allAtOrigin, func(s *port.Settings) { s.MaxVisible = 4 })
	alice := w.join("Alice")
	var things []ecs.Entity
	for _, x := range []int64{90_000, 80_000, 70_000, 30_000, 20_000, 10_000} {
		things = append(things, w.game().Spawn(ecs.At(x, 0, 0)))
		w.Step()
		equal(t, len(alice.Entities) <= 4, true)
	}
	w.Run(time.Second)
	equal(t, alice.Sees(alice.Welcome.ID) && alice.Sees(things[3]) && alice.Sees(things[4]) && alice.Sees(things[5]), true)
	w.game().Despawn(things[5])
	w.Run(time.Second)
	equal(t, alice.Sees(things[2]), true)
}

// Anywhere in the range, both formats give the same view, and that view is right.
func TestAllFormatsAgreeAtAnyCoordinate(t *testing.T) {
	axis := rapid.Custom(func(t *rapid.T) ecs.Int128 {
		half := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{0, -1, 1 << 36, math.MaxInt64, math.MinInt64}))
		return ecs.Int128{Hi: half.Draw(t, "hi"), Lo: half.Draw(t, "lo")}
	})
	unit := rapid.Float64Range(-1, 1)
	offset := rapid.Custom(func(t *rapid.T) ecs.Offset {
		return ecs.Offset{X: unit.Draw(t, "x"), Y: unit.Draw(t, "y"), Z: rapid.SampledFrom([]float64{0, 0, 0.5}).Draw(t, "z")}
	})
	rapid.Check(t, func(r *rapid.T) {
		center := ecs.Position{X: axis.Draw(r, "x"), Y: axis.Draw(r, "y"), Z: axis.Draw(r, "z")}
		radius := rapid.SampledFrom([]int64{1, 4000, 100_000, 1e12}).Draw(r, "radius")
		w := newWorld(t, allAtOrigin, flying, func(s *port.Settings) { s.Spawn, s.ViewRadius = center, radius })
		binary := w.join("Alice")
		text := w.admit(w.ConnectFrom("192.0.2.1", port.JSON).Attach("Alice", protocol.Observe))
		slow := w.admit(w.Connect().Attach("Alice", protocol.Observe))
		behind := false
		self := binary.Welcome.ID
		all := []ecs.Entity{self}
		for range 5 {
			all = append(all, w.game().Spawn(center.Add(offset.Draw(r, "start").Scale(1.5*float64(radius)))))
		}
		for tick := range 30 {
			e := rapid.SampledFrom(all).Draw(r, "entity")
			switch rapid.IntRange(0, 8).Draw(r, "act") {
			case 0:
				w.game().Place(e, center.Add(offset.Draw(r, "jump").Scale(float64(radius))))
			case 1:
				game.Set(w.game(), e, mood{fmt.Sprint(tick, strings.Repeat("la", 700*(tick%3)), tick)})
			case 2:
				game.Remove[mood](w.game(), e)
			case 3:
				behind = !behind
				slow.Do(map[bool]port.NetKind{true: port.Behind, false: port.Drained}[behind])
			case 4:
				game.Edit[coins](w.game(), self).N++
				w.game().Walk(e, ecs.Offset{})
			case 5:
				if e != self {
					w.game().Unplace(e)
				}
			default:
				w.game().SetSpeed(e, rapid.Float64Range(0, 5*float64(radius)+50).Draw(r, "speed"))
				w.game().Walk(e, offset.Draw(r, "direction"))
			}
			w.game().SendAll(note{tick})
			w.Step()
			for _, c := range []*rig.Client{binary, slow} {
				if (c != slow || !behind) && !(reflect.DeepEqual(c.Entities, text.Entities) && reflect.DeepEqual(c.Events, text.Events)) {
					r.Fatalf("binary has %+v\nJSON has %+v", c.Entities, text.Entities)
				}
			}
			for _, e := range all {
				at, _ := w.game().Position(e)
				distance, seen := w.game().Distance(self, e)/float64(radius), binary.Sees(e)
				if seen && (distance > 1.25 || binary.Entities[e].Position != at) || !seen && distance <= 1 {
					r.Fatalf("entity %d is at %v, %v radii away, and the client has %+v", e, at, distance, binary.Entities[e])
				}
			}
		}
	})
}

func TestPlayersWhoLeaveTogetherAreSparedEachOthersEvents(t *testing.T) {
	w := newWorld(t)
	staying, held, leaving := w.join("Staying"), w.join("Held"), w.join("Leaving")
	observer := w.admit(w.Connect().Attach("Held", protocol.Observe))
	w.game().Hold(held.Welcome.ID, time.Minute)
	held.Drop()
	w.Step()
	w.game().Kick(leaving.Welcome.ID, "")
	w.game().SendAll(note{})
	w.Step()
	equal(t, [3]int{len(staying.Events), len(observer.Events), len(leaving.Events)}, [3]int{1, 1, 0})
}

func TestACrowdedViewStartsWithExactlyTheNearest(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		most := rapid.IntRange(1, 40).Draw(r, "most")
		w := newWorld(t, allAtOrigin, func(s *port.Settings) { s.MaxVisible = most })
		places := rapid.SliceOf(rapid.Int64Range(0, 100_000)).Draw(r, "places")
		for _, x := range places {
			w.game().Spawn(ecs.At(x, 0, 0))
		}
		var seen []int64
		for _, e := range w.join("Alice").Entities {
			seen = append(seen, e.Position.X.Lo)
		}
		want := slices.Sorted(slices.Values(append(places, 0)))[:min(most, len(places)+1)]
		if slices.Sort(seen); !slices.Equal(seen, want) {
			r.Fatalf("got %v, want %v", seen, want)
		}
	})
}
