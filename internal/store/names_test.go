package store_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// More accounts than are given their looks at once, as the first release wrote them.
const releasedAccounts = `
	INSERT INTO accounts (id, name, name_key) VALUES (9001, 'Admin', 'admin'), (9002, 'Admiո', 'admiո');
	WITH RECURSIVE n (i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 6100)
	INSERT INTO accounts (id, name, name_key) SELECT i, 'Bot ' || i, 'bot ' || i FROM n;
	INSERT INTO saves (player) SELECT id FROM accounts WHERE id >= 1000;
	UPDATE counters SET next = 10000 WHERE name = 'player'`

func expectReleasedLookAlikes(t *testing.T, s *store.Store) {
	t.Helper()
	for _, name := range []string{"Admin", "Admiո"} {
		acct, err := s.Accounts.ByName(ctx, name)
		ok(t, err)
		equal(t, "the account", acct.Name, name)
	}
	_, err := s.Accounts.Change(ctx, account.Delete(9001, 0)) // which leaves the other to guard their look
	ok(t, err)
	for _, name := range []string{"Ꭺdmin", "B0t 1000", "B0t 6100"} {
		_, err := s.Accounts.Create(ctx, account.New{Name: name})
		is(t, err, account.ErrLookAlike)
	}
}

func TestAccountsWithNoLooksGetThemAtTheNextStart(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		ok(t, d.open().Close())
		d.exec(releasedAccounts)
		expectReleasedLookAlikes(t, d.begin("main", longLease).Store)
	})
}

func TestReleasedLookAlikesAreCopiedToPostgres(t *testing.T) {
	t.Parallel()
	from, to := database{TB: t, dir: t.TempDir()}, postgres(t)
	ok(t, os.CopyFS(from.dir, os.DirFS(filepath.Join(testkit.Root(), "internal/test/e2e/testdata/worlds/schema-1"))))
	from.exec(releasedAccounts)
	ok(t, datatools.Copy(ctx, from.dir, to.url, "main"))
	expectReleasedLookAlikes(t, to.begin("main", longLease).Store)
}

func TestGuessesLapse(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		s := d.open()
		ok(t, s.Guesses.Add(ctx, -7, store.Guess{Place: 1, Left: time.Hour}))
		ok(t, s.Guesses.Add(ctx, -7, store.Guess{Place: 2, Left: time.Millisecond}))
		var guesses []store.Guess
		testkit.Eventually(t, "one guess to lapse", func() bool {
			var err error
			guesses, err = s.Guesses.At(ctx, -7)
			ok(t, err)
			return len(guesses) == 1
		})
		equal(t, "the place", guesses[0].Place, 1)
		equal(t, "whether most of the hour is left", guesses[0].Left > 50*time.Minute && guesses[0].Left <= time.Hour, true)
		ok(t, s.Guesses.Add(ctx, 8, store.Guess{Place: 1, Left: time.Hour}))
		d.awaitCount("guesses", 2)
	})
}

func TestTheLatestPlacesAreFamiliar(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice := w.create("Alice")
		for _, place := range []int64{1, 2, 3, 4, 5, 6, 7, 8, 1, 9} {
			ok(t, w.Guesses.AddFamiliarPlace(ctx, alice, place))
		}
		places, err := w.Guesses.FamiliarPlaces(ctx, alice)
		ok(t, err)
		equal(t, "the places", places, []int64{9, 1, 8, 7, 6, 5, 4, 3})
		_, err = w.Accounts.Change(ctx, account.Delete(alice, 0))
		ok(t, err)
		d.awaitCount("familiar_places", 0)
	})
}
