package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/store/sqldb"
)

// accounts implements [store.Accounts].
type accounts struct{ *db }

const accountColumns = `accounts.id, accounts.name, coalesce(password_hash, ''), coalesce(subject, ''), generation,
	ban_reason IS NOT NULL, coalesce(ban_reason, ''), ban_until, coalesce(guest_hash, ''), roles, token_roles, revision, kick_reason`

func accountFields(a *account.Account) []any {
	return []any{&a.ID, &a.Name, &a.PasswordHash, &a.Subject, &a.Generation, &a.Banned, &a.BanReason, &a.BanUntil, &a.GuestHash, &a.Roles, &a.TokenRoles, &a.Revision, &a.KickReason}
}

func (s accounts) ByName(ctx context.Context, name string) (account.Account, error) {
	return findAccount(s.reads.Auto(ctx), "name_key", names.Key(name))
}

func (s accounts) ByID(ctx context.Context, player ecs.Entity) (account.Account, error) {
	return findAccount(s.reads.Auto(ctx), "id", player)
}

func (s accounts) BySubject(ctx context.Context, subject string) (account.Account, error) {
	return findAccount(s.reads.Auto(ctx), "subject", subject)
}

func (s accounts) ByGuestHash(ctx context.Context, hash string) (account.Account, error) {
	return findAccount(s.reads.Auto(ctx), "guest_hash", hash)
}

func findAccount(t *sqldb.Tx, column string, value any) (a account.Account, err error) {
	var now int64
	if !t.Row(append(accountFields(&a), &now), `SELECT `+accountColumns+`, `+t.Clock()+` FROM accounts WHERE `+column+` = $1`, value) {
		t.Fail(account.ErrNotFound)
	}
	return a.At(now), t.Err
}

func (s accounts) Create(ctx context.Context, n account.New) (account.Account, error) {
	return applyRule(ctx, s.db, func(t accountTx) (account.Account, error) { return account.Create(t, n) })
}

func (s accounts) Change(ctx context.Context, change account.Change) (port.Notice, error) {
	return applyRule(ctx, s.db, func(t accountTx) (port.Notice, error) { return change(t) })
}

// applyRule runs a rule of package account in a transaction of its own.
func applyRule[T any](ctx context.Context, d *db, rule func(accountTx) (T, error)) (none T, err error) {
	var result T
	err = d.write(ctx, func(t *sqldb.Tx) {
		result, err = rule(accountTx{t, d.run.Load()})
		t.Fail(err)
	})
	if err != nil {
		return none, err
	}
	return result, nil
}

func (s accounts) SeeGuest(ctx context.Context, player ecs.Entity) error {
	return s.write(ctx, func(t *sqldb.Tx) { t.Exec(`UPDATE accounts SET guest_seen = `+t.Clock()+` WHERE id = $1`, player) })
}

func (s accounts) ExpireGuests(ctx context.Context, age, lag, nameHold time.Duration, expired func(port.Notice)) error {
	ctx = store.WithActor(ctx, port.Actor{By: "server"})
	list := s.reads.Auto(ctx)
	now := list.Clock()
	playing := `EXISTS (SELECT 1 FROM saves WHERE player = accounts.id AND token_expires > ` + now + `)`
	for guest := ecs.Entity(0); ; {
		guests := sqldb.Column[ecs.Entity](list, `
			SELECT id FROM accounts WHERE guest_hash IS NOT NULL AND id > $1
			AND guest_seen < `+now+` - $2 AND (guest_seen < `+now+` - $3 OR `+playing+`) ORDER BY id LIMIT 1000`,
			guest, lag.Milliseconds(), age.Milliseconds())
		if len(guests) == 0 {
			return list.Err
		}
		for _, guest = range guests {
			notice, err := applyRule(ctx, s.db, func(t accountTx) (port.Notice, error) {
				t.LockNames()
				// Asked again under the lock, as the guest may just have come back.
				if !sqldb.Value[bool](t.Tx, `
					UPDATE accounts SET guest_seen = CASE WHEN `+playing+` THEN `+now+` ELSE guest_seen END
					WHERE id = $1 AND guest_hash IS NOT NULL RETURNING guest_seen < `+now+` - $2`, guest, age.Milliseconds()) {
					return port.Notice{}, nil
				}
				return account.Expire(guest, nameHold)(t)
			})
			if err != nil {
				return err
			}
			if notice.Player != 0 {
				expired(notice)
			}
		}
	}
}

// accountTx implements [account.Tx].
type accountTx struct {
	*sqldb.Tx
	world *run
}

func (t accountTx) Now() int64 { return sqldb.Value[int64](t.Tx, `SELECT `+t.Clock()) }

func (t accountTx) LockNames() {
	t.Exec(`UPDATE counters SET next = next WHERE name = $1`, playerCounter)
}

func (t accountTx) Lock(player ecs.Entity) (a account.Account, found bool) {
	store.ReportProgress(t.Ctx) // a checkpoint may hold many bans
	found = t.Row(accountFields(&a), `SELECT `+accountColumns+` FROM accounts WHERE id = $1`+t.Locking(`FOR NO KEY UPDATE`), player)
	return a, found
}

func (t accountTx) HasSubject(subject string) bool {
	return t.Has(`SELECT 1 FROM accounts WHERE subject = $1`, subject)
}

func (t accountTx) Namesakes(name account.Name) []account.Namesake {
	const alike = `(name_key = $1 OR look = $2 OR look_folded = $3)`
	return sqldb.Collect(t.Tx, func(n *account.Namesake) []any { return []any{&n.Player, &n.Key, &n.Held, &n.Deleted} }, `
		SELECT id, name_key, false, false FROM accounts WHERE `+alike+` UNION ALL
		SELECT player, name_key, true, NOT EXISTS (SELECT 1 FROM accounts WHERE id = player) FROM held_names
		WHERE `+alike+` AND expires > `+t.Clock(), name.Key, name.Shown, name.Folded)
}

func (t accountTx) Holds(player ecs.Entity) []account.Hold {
	return sqldb.Collect(t.Tx, func(h *account.Hold) []any { return []any{&h.Key, &h.Shown, &h.Folded, &h.Expires} },
		`SELECT name_key, look, look_folded, expires FROM held_names WHERE player = $1 AND expires > `+t.Clock(), player)
}

func (t accountTx) SetHolds(player ecs.Entity, holds []account.Hold) {
	t.Exec(`DELETE FROM held_names WHERE player = $1`, player)
	for _, h := range holds {
		t.Exec(`
			INSERT INTO held_names (name_key, look, look_folded, player, expires) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (name_key) DO UPDATE SET look = $2, look_folded = $3, player = $4, expires = $5`, h.Key, h.Shown, h.Folded, player, h.Expires)
	}
}

func (t accountTx) Insert(a account.Account) ecs.Entity {
	name := account.NameOf(a.Name)
	a.ID = takeIDs(t.Tx, playerCounter, 1, port.FirstNonPlayerID)
	t.Exec(`
		INSERT INTO accounts (id, name, name_key, look, look_folded, password_hash, subject, guest_hash, revision, guest_seen, created)
		VALUES ($1, $2, $3, $4, $5, nullif($6, ''), nullif($7, ''), nullif($8, ''), $9, `+t.Clock()+`, `+t.Clock()+`)`,
		a.ID, a.Name, name.Key, name.Shown, name.Folded, string(a.PasswordHash), a.Subject, a.GuestHash, a.Revision)
	t.Exec(`INSERT INTO saves (player) VALUES ($1)`, a.ID)
	return a.ID
}

func (t accountTx) Update(a account.Account) {
	t.Exec(`
		UPDATE accounts SET password_hash = nullif($2, ''), subject = nullif($3, ''), guest_hash = nullif($4, ''), generation = $5,
			ban_reason = $6, ban_until = $7, roles = $8, token_roles = $9, revision = $10, kick_reason = $11 WHERE id = $1`,
		a.ID, string(a.PasswordHash), a.Subject, a.GuestHash, a.Generation,
		sql.NullString{String: a.BanReason, Valid: a.Banned}, a.BanUntil, string(a.Roles), string(a.TokenRoles), a.Revision, a.KickReason)
}

func (t accountTx) Rename(player ecs.Entity, shown string) {
	name := account.NameOf(shown)
	t.Exec(`UPDATE accounts SET name = $2, name_key = $3, look = $4, look_folded = $5 WHERE id = $1`, player, shown, name.Key, name.Shown, name.Folded)
}

func (t accountTx) Delete(player ecs.Entity) {
	t.Has(`SELECT 1 FROM saves WHERE player = $1`+t.Locking(`FOR UPDATE`), player) // so that no checkpoint comes between
	t.Exec(`DELETE FROM accounts WHERE id = $1`, player)
	t.Exec(`DELETE FROM parts WHERE world = $1 AND owner = $2`, NoWorld, player)
	setAsideLettersOf(t.Tx, player)
	var letters []port.Letter
	for _, world := range sqldb.Column[string](t.Tx, `SELECT name FROM worlds WHERE hears_deletions = 1 ORDER BY name`) {
		letters = append(letters, port.LetterOfDeletion(player, world, time.Now().UnixMilli()))
	}
	writeLetters(t.Tx, NoWorld, nil, letters)
	t.world.bookOutsideCheckpoint(t.Tx, store.BookDeletion(player, readBalances(t.Tx, player).Of(player), time.Now().UnixMilli()))
}

func (t accountTx) Audit(entry port.Entry) {
	entry.Actor = cmp.Or(entry.Actor, store.ActorOf(t.Ctx))
	WriteAudit(t.Tx, t.world.Name, entry)
}
