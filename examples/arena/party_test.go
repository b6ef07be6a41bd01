package main

import (
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestMembersSeeEachOthersHealthAndChatFromAnywhere(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	eve := w.Join("Eve")
	enter(w, bob, "The crypt")
	game.Edit[health](w.Tick(), bob.ID).Points = 7
	bob.Do("say", sayArgs{" help "})
	life, _ := gametest.Seen[health](alice, bob.ID)
	equal(t, life.Points, 7)
	equal(t, gametest.Events[said](alice), []said{{"Bob", "help", "say"}})
	equal(t, len(gametest.Events[said](eve)), 0)
	equal(t, eve.Sees(bob.ID) || eve.Sees(partyOf(w.Tick(), bob.ID)), false)

	equal(t, eve.Try("say", sayArgs{"hello"}).Message, "You are in no party.")
	for _, bad := range []string{" ", strings.Repeat("é", longestSay+1)} {
		equal(t, alice.Try("say", sayArgs{bad}).OK, false)
	}
	alice.Do("leaveParty", nil)
	equal(t, alice.Sees(bob.ID) || bob.Sees(alice.ID) || alice.Sees(partyOf(w.Tick(), bob.ID)), false)
}

func TestAPartyWaitsAWhileForAMemberWhoIsAway(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	enter(w, alice, "Your home")
	bob.Drop()
	w.Run(partyWaits / 2)
	bob.Rejoin()
	equal(t, alice.Sees(bob.ID) && bob.Sees(alice.ID), true)

	bob.Logout()
	w.Run(partyWaits + time.Second)
	bob.Rejoin()
	equal(t, allied(w.Tick(), alice.ID, bob.ID) || alice.Sees(bob.ID), false)
	alice.Do("leaveParty", nil)
	equal(t, len(all[party](w)), 0)
}

func TestMembersDoNotHurtEachOther(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	eve := joinAt(w, "Eve", meadow)
	w.Tick().Place(alice.ID, meadow)
	w.Tick().Place(bob.ID, meadow)
	alice.Do("swing", nil)
	equal(t, gametest.Events[hit](alice), []hit{{eve.ID, swordDamage}})
}

func TestAPartyLearnsOfANewName(t *testing.T) {
	w := quiet(t)
	alice, bob := team(w, "Alice", "Bob")
	bob.Rename("Robert")
	w.Run(time.Second)
	roster, _ := gametest.Seen[party](alice, partyOf(w.Tick(), alice.ID))
	equal(t, roster.Members[1].Name, "Robert")
}
