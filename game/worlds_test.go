package game_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/net/protocol"
)

var pier = ecs.Position{X: ecs.Int(7000), Y: ecs.Int(-3000)}

type voyage struct {
	To   string
	Fail bool
}

// ferry charges a coin for a transfer.
func ferry(g *game.Game) {
	game.Command(g, "sail", func(t *game.Tick, player ecs.Entity, v voyage) error {
		game.Edit[coins](t, player).N--
		if err := t.Transfer(player, v.To, pier); err != nil || !v.Fail {
			return err
		}
		return game.Reject("the ferry sank")
	})
}

func TestATransferTakesTheFareAndThePlayerAndBindsIt(t *testing.T) {
	var reasons []game.Reason
	main := start(t, ferry, func(g *game.Game) {
		g.OnLeave(func(t *game.Tick, player ecs.Entity, why game.Reason) {
			reasons = append(reasons, why)
			t.Place(player, ecs.Position{})
			t.Hold(player, time.Minute)
		})
	})
	isle, ann := main.Beside("isle"), main.Join("Ann")
	equal(t, main.Tick().Bound(ann.ID), false)
	main.Tick().Hold(ann.ID, time.Minute)
	ann.Do("sail", voyage{To: "isle"})
	equal(t, reasons, []game.Reason{game.MovedAway})
	mentions(t, string(main.Save("Ann")), `"N":9`, `"world":"isle"`, `"arriving":true`)

	ann.Follow()
	equal(t, ann.World() == isle, true)
	equal(t, value(isle.Tick().Position(ann.ID)), pier)
	equal(t, gametest.Get[coins](isle, ann.ID), coins{9})
	equal(t, isle.Tick().Bound(ann.ID), true)

	ann.MoveTo(main)
	equal(t, ann.World() == isle, true)
	equal(t, len(reasons), 1) // the login that passed through main did not end the session
	ann.Logout()
	equal(t, bytes.Contains(main.Save("Ann"), []byte("arriving")), false)
	equal(t, main.Join("Ann").World() == isle, true)
}

func TestATransferIsRolledBackWithItsTransaction(t *testing.T) {
	main := start(t, ferry)
	main.Beside("isle")
	ann := main.Join("Ann")
	for _, v := range []voyage{{To: "isle", Fail: true}, {To: "main", Fail: true}, {To: "atlantis"}} {
		equal(t, ann.Try("sail", v).Code, protocol.Rejected)
		main.Checkpoint()
		equal(t, gametest.Get[coins](main, ann.ID), coins{10})
		equal(t, value(main.Tick().Position(ann.ID)), ecs.Position{})
		equal(t, main.Tick().Bound(ann.ID), false)
	}
	failed, sailed := ann.Send("sail", voyage{To: "isle", Fail: true}), ann.Send("sail", voyage{To: "isle"})
	equal(t, []bool{failed().OK, sailed().OK}, []bool{false, true})
}

func TestATransferToThisWorldBindsInPlace(t *testing.T) {
	main := start(t, ferry)
	ann := main.Join("Ann")
	first, second := ann.Send("sail", voyage{To: "main"}), ann.Send("sail", voyage{To: "main"})
	equal(t, []protocol.Code{first().Code, second().Code}, []protocol.Code{"", protocol.Rejected})
	equal(t, value(main.Tick().Position(ann.ID)), pier)
	equal(t, ann.Bye(), nil)
	ann.Do("sail", voyage{To: "main"})

	main.Restart()
	ann.MoveTo(main.Beside("isle"))
	equal(t, ann.World() == main, true)
	equal(t, gametest.Get[coins](main, ann.ID), coins{8})
}

func TestASecondTransferInATickFails(t *testing.T) {
	var again error
	main := start(t, ferry, func(g *game.Game) {
		g.OnLeave(func(t *game.Tick, player ecs.Entity, _ game.Reason) {
			again = t.Transfer(player, "main", ecs.Position{})
		})
	})
	isle, ann := main.Beside("isle"), main.Join("Ann")
	equal(t, main.Tick().Transfer(ann.ID, "isle", pier), nil)
	ann.Follow()
	equal(t, again != nil && ann.World() == isle, true)
}

func TestOnLeaveCanBindAPlayerWhoLogsOut(t *testing.T) {
	main := start(t, func(g *game.Game) {
		g.OnLeave(func(t *game.Tick, player ecs.Entity, _ game.Reason) { t.Transfer(player, "main", pier) })
	})
	ann := main.Beside("dungeon").Join("Ann")
	ann.Logout()
	equal(t, ann.Bye().Code, protocol.ByeLogout)
	ann.Rejoin()
	equal(t, value(main.Tick().Position(ann.ID)), pier)
}

func TestATransferLeadsFromAnySpaceToTheMainOne(t *testing.T) {
	type cave struct{}
	main := start(t, ferry, func(g *game.Game) { game.Component[cave](g, "cave", game.Space) })
	isle, ann := main.Beside("isle"), main.Join("Ann")
	inside := pier.In(main.Tick().Spawn(cave{}))
	mentions(t, main.Tick().Transfer(ann.ID, "isle", inside).Error(), "main space")
	main.Tick().Place(ann.ID, inside)
	ann.Do("sail", voyage{To: "isle"})
	equal(t, bytes.Contains(main.Save("Ann"), []byte("home")), false)
	ann.Follow()
	equal(t, value(isle.Tick().Position(ann.ID)), pier)
}

func TestWorldsListsThoseThatAreUp(t *testing.T) {
	main := start(t)
	equal(t, main.Tick().Worlds(), []game.World{{Name: "main"}})
	main.Beside("isle").Join("Ann")
	main.Run(2 * time.Second)
	equal(t, main.Tick().Worlds(), []game.World{{Name: "isle", Players: 1}, {Name: "main"}})
}

func TestATransferFailsIfTheOtherBuildCouldRefuseTheSave(t *testing.T) {
	type (
		item     struct{ Kind string }
		rareItem struct{ Kind, Rune string }
		bag      struct{ Items []item }
		widerBag struct {
			Items []item
			Slots int
		}
		richBag struct{ Items []rareItem }
	)
	older := func(g *game.Game) { game.Component[bag](g, "bag", game.Saved) }
	for name, c := range map[string]struct {
		newer func(*game.Game)
		cause string
	}{
		"a new field":            {newer: func(g *game.Game) { game.Component[widerBag](g, "bag", game.Saved) }},
		"a new component":        {newer: func(g *game.Game) { older(g); game.Component[widerBag](g, "chest", game.Saved) }},
		"a new field in a slice": {func(g *game.Game) { game.Component[richBag](g, "bag", game.Saved) }, "Items[].Rune"},
		"a new name":             {func(g *game.Game) { game.Component[bag](g, "sack", game.Saved, game.Formerly("bag")) }, "sack"},
		"a migration": {func(g *game.Game) {
			game.Component[widerBag](g, "bag", game.Saved, game.Migrate(func(b bag) widerBag { return widerBag{Items: b.Items} }))
		}, "version 2"},
		"a migration of a nested type": {func(g *game.Game) {
			game.Type[rareItem](g, "item", game.Migrate(func(i item) rareItem { return rareItem{Kind: i.Kind} }))
			game.Component[richBag](g, "bag", game.Saved)
		}, "Items[]"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &spy{TB: t}
			main := start(s, ferry, older)
			isle, ann := main.Beside("isle"), main.Join("Ann")
			isle.Upgrade(func(g *game.Game) { basics(g); ferry(g); c.newer(g) })
			main.Step()
			ann.Do("sail", voyage{To: "isle"})
			ann.Follow()
			equal(t, len(isle.Tick().Worlds()) == 2, c.cause == "")
			equal(t, ann.Try("sail", voyage{To: "main"}).OK, c.cause == "")
			mentions(t, s.log.String(), c.cause)
			equal(t, s.String(), "")
		})
	}
}

func TestARepairMayBindASaveToAnyWorldThatTheStoreKnows(t *testing.T) {
	s := &spy{TB: t}
	main := start(s)
	isle := main.Beside("isle")
	main.PutSave("Ann", []byte(`{"position":["1","2","0"],"components":{},"world":"isle"}`))
	main.PutSave("Ann", bytes.Replace(main.Save("Ann"), []byte(`"1"`), []byte(`"5"`), 1)) // though it is bound elsewhere
	ann := main.Join("Ann")
	equal(t, value(isle.Tick().Position(ann.ID)).X, ecs.Int(5))
	mentions(t, s.untilFatal(func() { main.PutSave("Bob", []byte(`{"position":["1","2","0"],"components":{},"world":"ilse"}`)) }), `"ilse"`, "never run")
}

func TestAdmitSendsANewPlayerOnAndTheOtherWorldCreatesIt(t *testing.T) {
	var heard []string
	main := start(t, func(g *game.Game) {
		g.Admit(func(t *game.Tick, player ecs.Entity) error {
			heard = append(heard, "admit "+t.World())
			return t.Transfer(player, "isle", pier)
		})
		g.OnCreate(func(t *game.Tick, _ ecs.Entity) { heard = append(heard, "create "+t.World()) })
		g.OnJoin(func(t *game.Tick, player ecs.Entity) {
			heard = append(heard, fmt.Sprint("join ", t.World(), " ", t.JoinReason(player) == game.Arrived))
		})
		g.OnLeave(func(t *game.Tick, _ ecs.Entity, _ game.Reason) { heard = append(heard, "leave "+t.World()) })
	})
	isle := main.Beside("isle", gametest.MaxPlayers(1))
	ann := main.Join("Ann")
	equal(t, heard, []string{"admit main", "create isle", "join isle true"})
	equal(t, value(isle.Tick().Position(ann.ID)), pier)

	heard = nil
	bob, _ := main.TryJoin("Bob") // another world's address is no way past the queue
	equal(t, []any{bob.World() == isle, bob.Place()}, []any{true, 1})
	ann.Logout()
	isle.Run(time.Second)
	equal(t, heard, []string{"admit main", "leave isle", "create isle", "join isle true"})
	heard = nil
	equal(t, ann.TryRejoin(), nil)
	equal(t, ann.Place(), 1) // it is an arrival only once
	equal(t, heard, []string{"admit isle"})
}

func TestOnlyAPromptArrivalSkipsAdmitAndTheCap(t *testing.T) {
	var checked []game.JoinReason
	main := start(t, ferry, func(g *game.Game) {
		g.Admit(func(t *game.Tick, player ecs.Entity) error {
			checked = append(checked, t.JoinReason(player))
			return nil
		})
	})
	isle := main.Beside("isle", gametest.MaxPlayers(1))
	resident, prompt, late := isle.Join("Resident"), main.Join("Prompt"), main.Join("Late")
	prompt.Do("sail", voyage{To: "isle"})
	late.Do("sail", voyage{To: "isle"})
	checked = nil
	main.Skip(9 * time.Minute)
	prompt.Follow()
	equal(t, isle.Tick().Worlds()[0], game.World{Name: "isle", Players: 2, MaxPlayers: 1})
	equal(t, len(checked), 0)

	main.Skip(2 * time.Minute)
	equal(t, late.TryRejoin(), nil)
	equal(t, late.Place(), 1)
	equal(t, checked, []game.JoinReason{game.Arrived})
	resident.Logout()
	prompt.Logout()
	isle.Run(time.Second)
	equal(t, value(isle.Tick().Position(late.ID)), pier)
}

func TestOnJoinCanSendAPlayerOn(t *testing.T) {
	main := start(t, func(g *game.Game) {
		g.OnJoin(func(t *game.Tick, player ecs.Entity) { t.Transfer(player, "isle", pier) })
	})
	isle, ann := main.Beside("isle"), main.Join("Ann")
	ann.Follow()
	equal(t, value(isle.Tick().Position(ann.ID)), pier)
}
