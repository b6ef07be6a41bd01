package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

type waitingLetter struct {
	ID          int64
	Player      ecs.Entity
	Name, World string
	Body        rules.Parcel
}

func (w world) letters(path string) []waitingLetter {
	w.t.Helper()
	return testkit.Decode[struct{ Letters []waitingLetter }](w.t, w.operate("GET", path, "")).Letters
}

func (w world) answers(status int, request, body, part string) {
	w.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	got, answer := w.Admin(method, path, body)
	equal(w.t, request+": "+answer, got, status)
	contains(w.t, request, answer, part)
}

func (w world) sell(name, key string) (status int) {
	w.t.Helper()
	status, _ = w.Admin("POST", "/players/"+name+"/letters/parcel", `{"coins":5.0}`, "Idempotency-Key", key)
	return status
}

func (p *player) awaitCoins(want int64) {
	p.t.Helper()
	testkit.Eventually(p.t, fmt.Sprint(want, " coins"), func() bool { return p.coins() == want })
}

func TestAnOrderSentTwiceIsGrantedOnceAndReplays(t *testing.T) {
	t.Parallel()
	recording := filepath.Join(t.TempDir(), "run.jsonl")
	w := start(t, "--record="+recording)
	w.join("Alice").logout()
	equal(t, "the first", w.sell("Alice", "order 1"), 200)
	w.Kill().Start()
	equal(t, "letters after a kill", len(w.letters("/players/alice/letters")), 1)
	equal(t, "the repeat", w.sell("Alice", "order 1"), 200)
	equal(t, "another", w.sell("Alice", strings.Repeat("\xff", 6000)), 200)
	equal(t, "an empty key", w.sell("Alice", ""), 400)
	equal(t, "the metric", w.metric("world_letters_waiting"), 2)
	equal(t, "the oldest has an age", w.metric("world_oldest_letter_age_seconds") > 0, true)
	alice := w.join("Alice")
	alice.awaitCoins(110)
	alice.do("mail", rules.Gift{To: alice.id, Coins: 7})
	alice.awaitCoins(110)
	w.save()
	equal(t, "letters left", len(w.letters("/letters")), 0)
	w.Stop()
	output, err := w.run("replay", recording)
	must(t, err)
	contains(t, "the replay", output, "ticks match")
}

func TestAnOrderThatARestoreUndidPaysOnceMoreAndReplays(t *testing.T) {
	t.Parallel()
	recording := filepath.Join(t.TempDir(), "run.jsonl")
	w := start(t, "--record="+recording)
	alice := w.join("Alice")
	equal(t, "the first order", w.sell("Alice", "kept"), 200)
	alice.awaitCoins(105)
	alice.logout()
	version := testkit.Decode[struct{ Versions []struct{ ID int64 } }](t, w.operate("GET", "/players/Alice/history", "")).Versions[0].ID
	equal(t, "the second", w.sell("Alice", "undone"), 200)
	w.join("Alice").awaitCoins(110)
	w.operate("POST", fmt.Sprintf("/players/Alice/history/%d/restore", version), `{"kick":true}`)
	for _, key := range []string{"kept", "undone", "undone"} {
		equal(t, "an order that is sent again", w.sell("Alice", key), 200)
	}
	equal(t, "the letters", len(w.letters("/letters")), 1)
	w.join("Alice").awaitCoins(110)
	w.Stop()
	w.succeeds("replay", recording)
}

func TestOnlyLettersFromOutsideFillAMailbox(t *testing.T) {
	t.Parallel()
	w := start(t)
	bob := w.join("Bob")
	bob.logout()
	multiply := func(id int) {
		w.sqlite().exec(`
			WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
			INSERT INTO letters (addressee, world_name, type, version, posted, due, body, outside)
			SELECT addressee, world_name, type, version, posted, due, body, outside FROM letters, n WHERE id = $1`, id)
	}
	w.join("Alice").do("mail", rules.Gift{To: bob.id, Coins: 1})
	w.save()
	equal(t, "the first order", w.sell("Bob", "1"), 200)
	w.Stop()
	multiply(1)
	w.Start()
	equal(t, "an order behind the game's letters", w.sell("Bob", "2"), 200)
	w.Stop()
	multiply(2)
	w.Start()
	equal(t, "an order behind other orders", w.sell("Bob", "3"), 429)
}

func TestBadLettersAreRefusedOrWaitForAnOperator(t *testing.T) {
	t.Parallel()
	for name, launch := range map[string]func(*testing.T) world{
		"sqlite":   func(t *testing.T) world { return start(t, "--save-gap=0s") },
		"postgres": func(t *testing.T) world { return startOn(t, testkit.Postgres(t), "main", "--save-gap=0s") },
	} {
		t.Run(name, func(t *testing.T) {
			w := launch(t)
			alice := w.join("Alice")
			w.answers(404, "POST /players/Nobody/letters/parcel", "{}", "no such account")
			w.answers(404, "POST /letters/postcard", "{}", "no letter")
			w.answers(400, "POST /letters/parcel", "", "must be the letter")
			w.answers(400, "POST /letters/parcel", `{"coins":"many"}`, "coins is of the wrong type")
			w.answers(400, "POST /letters/parcel", `{"cions":1}`, "cions")
			w.answers(400, "POST /letters/parcel", `{"note":"`+strings.Repeat("<", 20_000)+`"}`, "64 KiB")
			w.answers(413, "POST /letters/parcel", `{"note":"`+strings.Repeat("a", 64<<10)+`"}`, "64 KiB")
			w.answers(400, "GET /letters?after=x", "", "after")
			w.answers(404, "DELETE /letters/1", "", "no such letter")

			alice.do("mail", rules.Gift{To: 999, Coins: 30})
			w.operate("POST", "/letters/parcel", `{"coins":1,"note":"\u0000"}`)
			w.operate("POST", "/players/Alice/letters/parcel", `{"coins":-1}`)
			equal(t, "what waits", fmt.Sprint(w.letters("/letters")), "[{1 999   {30 }} {2 0  main {1 \x00}} {3 1 Alice  {-1 }}]")
			equal(t, "by addressee", fmt.Sprint(w.letters("/letters?player=999")[0].ID, w.letters("/letters?world=main")[0].ID), "1 2")
			equal(t, "after 2", len(w.letters("/letters?after=2")), 1)

			w.answers(400, "PUT /letters/1/to", `{}`, "player")
			w.answers(404, "PUT /letters/1/to", `{"player":"Nobody"}`, "no such account")
			w.operate("PUT", "/letters/1/to", `{"player":"alice"}`)
			w.operate("PUT", "/letters/2/to", `{"player":"alice"}`)
			w.operate("DELETE", "/letters/3", "")
			w.answers(404, "DELETE /letters/3", "", "no such letter")
			alice.awaitCoins(101)
			w.save()
			equal(t, "the metric", w.metric("world_letters_waiting"), 0)
		})
	}
}

func TestLettersCrossWorlds(t *testing.T) {
	t.Parallel()
	east, west, _ := twoWorlds(t, "--save-every=1h")
	alice, bob := east.join("Alice"), west.join("Bob")
	alice.do("mail", rules.Gift{To: bob.id, Coins: 30})
	bob.awaitCoins(130)

	east.operate("POST", "/players/Bob/letters/parcel", `{"coins":-1}`)
	west.save()
	request := fmt.Sprint("DELETE /letters/", east.letters("/letters")[0].ID)
	east.answers(409, request, "", "west")
	west.operate("DELETE", "/players/Bob", "")
	east.answers(200, request, "", "ok")
}
