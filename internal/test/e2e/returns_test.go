package e2e

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestLettersComeBackThroughAKillAndReplay(t *testing.T) {
	t.Parallel()
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			recording := filepath.Join(t.TempDir(), "run.jsonl")
			var w world
			if database == "sqlite" {
				w = start(t, "--record="+recording)
			} else {
				w = startOn(t, testkit.Postgres(t), "main", "--record="+recording)
			}
			alice, _, carol := w.join("Alice"), w.join("Bob"), w.join("Carol")
			carol.logout()
			alice.do("consign", rules.Consignment{To: carol.id, Coins: 1})
			alice.do("consign", rules.Consignment{To: carol.id, Coins: 2, Life: 500 * time.Millisecond})
			w.save()
			w.Kill().Start()
			alice, bob := w.join("Alice"), w.join("Bob")
			alice.do("consign", rules.Consignment{To: 999, Coins: 4})
			alice.do("consign", rules.Consignment{To: bob.id, Coins: 8, Unwanted: true})
			w.operate("DELETE", "/players/Carol", "")
			alice.awaitCoins(100)

			w.operate("POST", "/players/Bob/letters/consignment", `{"coins":5,"unwanted":true}`)
			testkit.Eventually(t, "only the letter from outside to wait", func() bool {
				waiting := testkit.Decode[struct{ Letters []struct{ SetAside string } }](t, w.operate("GET", "/letters", "")).Letters
				return len(waiting) == 1 && waiting[0].SetAside == "sent back: unwanted"
			})
			equal(t, "the coins", [2]int64{alice.coins(), bob.coins()}, [2]int64{100, 100})
			w.Stop()
			w.succeeds("replay", recording)
		})
	}
}
