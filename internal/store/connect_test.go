package store_test

import (
	"net"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func (w *anyWorld) awaitCommit(c port.Checkpoint) {
	w.t.Helper()
	testkit.Eventually(w.t, "a commit", func() bool { return w.tryCommit(c) == nil })
}

func TestAWorldFollowsThePrimary(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	first := c.start("first")
	c.Run("pg_basebackup", "-D", "second", "-d", c.at(first).url, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	second := c.start("second")

	_, err := c.at(second).tryOpen()
	says(t, err, "read only")
	east := c.at(second+","+first).begin("east", longLease)
	alice := east.create("Alice")
	east.load(alice)
	east.commit(saving(alice, "on the first"))
	c.at(second).awaitCount(`pg_tables WHERE tablename = 'worlds'`, 1)
	c.at(second).awaitCount(`worlds WHERE checkpoint = 1`, 1)

	reader, err := datatools.Read(ctx, "", c.at(second).url)
	ok(t, err)
	count, err := reader.Count()
	reader.Close()
	equal(t, "the saves that a check finds on the standby", []any{count, err}, []any{1, nil})

	// The old primary is fenced, and keeps its connections.
	c.at(first).exec(`ALTER SYSTEM SET default_transaction_read_only = on`)
	c.at(first).exec(`SELECT pg_reload_conf()`)
	c.at(first).awaitCount(`pg_settings WHERE name = 'default_transaction_read_only' AND setting = 'on'`, 1)
	c.Run("pg_ctl", "-D", "second", "promote")
	east.awaitCommit(saving(alice, "on the second"))
	c.at(second).awaitCount(`saves WHERE save = 'on the second'`, 1)
	c.at(second).awaitCount(lines, 1)

	// Then the new primary crashes, and a standby of it takes the first one's place.
	c.Crash("first")
	c.Run("pg_basebackup", "-D", "third", "-d", c.at(second).url, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	c.startAt("third", first)
	c.Crash("second")
	equal(t, "whether a commit fails while there is only a standby", east.tryCommit(port.Checkpoint{}) != nil, true)
	c.Run("pg_ctl", "-D", "third", "promote")
	east.awaitCommit(saving(alice, "on the third"))
	c.at(first).awaitCount(`saves WHERE save = 'on the third'`, 1)
	c.at(first).awaitCount(lines, 1)
}

func TestASilentHostLeavesTimeForTheNext(t *testing.T) {
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0") // it never accepts
	ok(t, err)
	defer silent.Close()
	d := postgres(t)
	d.url = strings.Replace(d.url, "@", "@"+silent.Addr().String()+",", 1)
	d.begin("east", longLease)
}

func TestWorldsShareAPlayerThroughPgBouncerInSessionMode(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	d.exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = serializable', current_database()); END $$`)
	pooled := d.behindPgBouncer("pool_mode = session").with("schema", "game")
	east, west := pooled.begin("east", longLease), pooled.begin("west", longLease)
	d.exec(`ALTER TABLE game.saves ADD CHECK (current_setting('transaction_isolation') = 'read committed')`)
	alice, heard := east.create("Alice"), east.notices()
	east.load(alice)
	equal(t, "a player whom east has", west.load(alice).Result, port.Elsewhere)
	kick, err := west.Accounts.Change(ctx, account.Kick(alice, "move along"))
	ok(t, err)
	equal(t, "the notice", testkit.Receive(t, heard), kick)
	east.commit(releasing(alice, "from the east"))
	equal(t, "the save", string(west.load(alice).Save), "from the east")
	_, err = pooled.open().Begin(ctx, store.World{Name: "east", Lease: longLease})
	says(t, err, "another process")
}

func TestPgBouncerInTransactionModeIsRefused(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	for _, settings := range []string{
		"pool_mode = transaction", "pool_mode = statement", "pool_mode = transaction\ndefault_pool_size = 1", "pool_mode = transaction\nserver_round_robin = 1",
	} {
		pooled := d.behindPgBouncer(settings)
		if strings.Contains(settings, "round_robin") { // give it several sessions to lend in turn
			db := pooled.raw()
			first, err := db.Begin()
			ok(t, err)
			pooled.exec(`SELECT 1`)
			ok(t, first.Rollback())
		}
		_, err := pooled.with("schema", "game").tryOpen()
		says(t, err, "use pool_mode = session")
		_, err = datatools.Read(ctx, "", pooled.with("schema", "game").url)
		says(t, err, "use pool_mode = session")
		pooled.exec(`DO $$ BEGIN ASSERT current_setting('search_path') <> 'game', 'a setting was left for others'; END $$`)
	}
	d.awaitCount(`pg_tables WHERE tablename = 'worlds'`, 0)
}

func TestEachSchemaIsAStoreOfItsOwn(t *testing.T) {
	t.Parallel()
	d := postgres(t)
	d.exec(`CREATE TABLE accounts (theirs text)`)
	chess, draughts := d.with("schema", "chess"), d.with("schema", "draughts")
	crashed, running := chess.begin("main", longLease), draughts.begin("main", longLease)
	equal(t, "the first player of each", crashed.create("Alice"), running.create("Alice"))
	d.awaitCount(`pg_tables WHERE schemaname = 'public'`, 1)
	d.awaitCount(`chess.accounts`, 1)

	ok(t, crashed.Close())
	chess.begin("main", longLease) // the LISTEN connection of the other schema's world, which has the same id and epoch, is not its own
	_, err := d.with("search_path", "draughts").open().Begin(ctx, store.World{Name: "main", Lease: longLease})
	says(t, err, "another process")

	for _, name := range []string{"", "Chess", "a; DROP TABLE accounts", strings.Repeat("x", 64)} {
		_, err := d.with("schema", name).tryOpen()
		says(t, err, "the schema in the database URL")
	}
}
