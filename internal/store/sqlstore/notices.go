package sqlstore

import (
	"context"
	"fmt"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// Worlds on PostgreSQL tell each other of players through the table notices. SQLite has no other worlds.

const (
	noticePoll    = 500 * time.Millisecond
	noticeBatch   = 1000
	noticeTimeout = 5 * time.Second // for one query

	deliveryWait = 3 * time.Second
	deliveryPoll = 20 * time.Millisecond

	// deleteNotices never waits: a row that is locked is being deleted by another.
	deleteNotices = `DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE id = ANY($1::bigint[]) FOR UPDATE SKIP LOCKED)`
)

func (s saves) Listen(ctx context.Context, handle func([]port.Notice)) {
	if !s.shared() {
		<-ctx.Done()
		return
	}
	r := s.run.Load()
	posted, unsubscribe := s.notifier.subscribe(noticeKey, r.id)
	defer unsubscribe()
	for failing := false; ctx.Err() == nil; {
		count, err := s.deliver(ctx, r, handle)
		if err != nil && !failing && ctx.Err() == nil {
			r.Log.Warn("cannot read notices from other worlds", "error", err)
		}
		failing = err != nil
		if failing || count < noticeBatch {
			store.Pause(ctx, noticePoll, posted)
		}
	}
}

func (s saves) deliver(ctx context.Context, r *run, handle func([]port.Notice)) (int, error) {
	reading, cancel := context.WithTimeout(ctx, noticeTimeout)
	defer cancel()
	var (
		t       = s.own.Auto(reading)
		id      int64
		n       port.Notice
		ids     []int64
		notices []port.Notice
	)
	// A fenced process must leave the notices to its successor.
	t.Each([]any{
		&id, &n.Player, &n.Generation, &n.Reason, &n.Release, &n.Takeover, &n.TokenHash,
		&n.Ban.Banned, &n.Ban.Until, &n.Profile.Revision, &n.Profile.Name, &n.Profile.Guest, &n.Profile.Roles,
	}, func() { ids, notices = append(ids, id), append(notices, n) }, `
		SELECT id, player, generation, reason, release, takeover, token_hash, banned, ban_until, revision, name, guest, roles FROM notices
		WHERE world = (SELECT id FROM worlds WHERE id = $1 AND epoch = $2) AND (expires IS NULL OR expires > `+t.Clock()+`)
		ORDER BY id LIMIT $3`, r.id, r.epoch, noticeBatch)
	if t.Err != nil || len(ids) == 0 {
		return 0, t.Err
	}
	handle(notices)

	deleting, cancel := context.WithTimeout(ctx, noticeTimeout)
	defer cancel()
	_, err := s.own.ExecContext(deleting, deleteNotices, ids)
	return len(ids), err
}

// askForRelease posts a request to the world that owns a player. The caller has locked the player's
// row in claims, so the checkpoint that releases it is sure to find the request, and drop it.
func askForRelease(t *sqldb.Tx, load port.Load) (request int64) {
	var owner int64
	t.Row([]any{&request, &owner}, `
		INSERT INTO notices (world, player, release, takeover, token_hash, expires)
		SELECT world, player, true, $2, $3, `+t.Clock()+` + $4 FROM claims WHERE player = $1
		RETURNING id, world`, load.Player, load.Takeover, load.TokenHash, store.ReleaseWait.Milliseconds())
	wake(t, noticeKey, owner)
	return request
}

// withdraw deletes a request that nobody waits on any more. Should that fail, the request expires.
func (s saves) withdraw(ctx context.Context, request int64) {
	if request != 0 {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releasePoll)
		defer cancel()
		s.writes.ExecContext(ctx, deleteNotices, []int64{request})
	}
}

// Announce reaches every other world that has not stopped.
// That includes one whose lease has lapsed, as it may only be paused.
func (t accountTx) Announce(n port.Notice) {
	if t.Postgres {
		worlds := sqldb.Column[int64](t.Tx, `
			INSERT INTO notices (world, player, generation, reason, banned, ban_until, revision, name, guest, roles)
			SELECT id, $2, $3, $4, $5, $6, $7, $8, $9, $10 FROM worlds WHERE id <> $1 AND lease_until > 0
			RETURNING world`, t.world.id, n.Player, n.Generation, n.Reason, n.Ban.Banned, n.Ban.Until,
			n.Profile.Revision, n.Profile.Name, n.Profile.Guest, string(n.Profile.Roles))
		wake(t.Tx, noticeKey, worlds...)
	}
}

func (s saves) AwaitDelivery(ctx context.Context, n port.Notice) error {
	if !s.shared() {
		return nil
	}
	deadline := time.Now().Add(deliveryWait)
	ctx, cancel := context.WithTimeout(ctx, deliveryWait+noticeTimeout)
	defer cancel()
	for t, late := s.reads.Auto(ctx), ""; ; store.Pause(ctx, deliveryPoll, nil) {
		if !t.Row([]any{&late}, `
			SELECT worlds.name FROM worlds JOIN notices ON world = worlds.id
			WHERE player = $1 AND generation = $2 AND revision = $3 AND NOT release AND lease_until > `+t.Clock()+` LIMIT 1`,
			n.Player, n.Generation, n.Profile.Revision) {
			return t.Err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the change is stored, but the world %q has not acted on it yet", late)
		}
	}
}
