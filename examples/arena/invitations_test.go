package main

import (
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game/gametest"
)

func TestAnInvitationIsPrivateAndCanBeDeclinedOrLapse(t *testing.T) {
	w := quiet(t)
	alice, bob, eve := w.Join("Alice"), w.Join("Bob"), w.Join("Eve")
	equal(t, alice.Try("invite", inviteArgs{"Nobody"}).OK || alice.Try("invite", inviteArgs{"Alice"}).OK, false)
	alice.Do("invite", inviteArgs{"bob"})
	offer, _ := gametest.Seen[invitation](bob, bob.ID)
	_, leaked := gametest.Seen[invitation](eve, bob.ID)
	equal(t, offer.Name, "Alice")
	equal(t, leaked, false)
	equal(t, eve.Try("invite", inviteArgs{"Bob"}).Message, "Bob has an invitation to answer.")

	bob.Do("decline", nil)
	equal(t, bob.Try("accept", nil).OK, false)
	eve.Do("invite", inviteArgs{"Bob"})
	w.Run(invitationLasts + time.Second)
	equal(t, bob.Try("accept", nil).OK, false)
	equal(t, gametest.Events[turnedDown](alice), []turnedDown{{"Bob", false}})
	equal(t, gametest.Events[turnedDown](eve), []turnedDown{{"Bob", true}})
}

func TestAcceptingLeavesTheOldPartyAndNeverOverfillsTheNew(t *testing.T) {
	w := quiet(t)
	alice, _ := team(w, "Alice", "Bob")
	carol, dave := team(w, "Carol", "Dave")
	eve := w.Join("Eve")
	for _, name := range []string{"Carol", "Dave", "Eve"} {
		w.Run(time.Second)
		alice.Do("invite", inviteArgs{name})
	}
	carol.Do("accept", nil)
	equal(t, allied(w.Tick(), carol.ID, dave.ID), false)
	dave.Do("accept", nil)
	equal(t, eve.Try("accept", nil).Message, "A party has at most 4 members.")
	equal(t, all[party](w), []ecs.Entity{partyOf(w.Tick(), alice.ID)})
}
