package store_test

import (
	"testing"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

func TestAnAccountIsFoundByNameIDOrSubject(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		s := d.open()
		want := account.Account{ID: 1, Name: "O'Zoë; --", PasswordHash: "hash", Subject: "sub", Generation: 1}
		check := func(got account.Account, err error) {
			t.Helper()
			ok(t, err)
			equal(t, "the account", got, want)
		}
		check(s.Accounts.Create(ctx, account.New{Name: " O'Zoë;  -- ", PasswordHash: "hash", Subject: "sub"}))
		check(s.Accounts.ByName(ctx, "o'ZOE\u0308; --"))
		check(s.Accounts.ByID(ctx, 1))
		check(s.Accounts.BySubject(ctx, "sub"))

		_, err := s.Accounts.Create(ctx, account.New{Name: "Other", Subject: "sub"})
		is(t, err, account.ErrTaken)
		_, err = s.Accounts.Create(ctx, account.New{Name: " "})
		equal(t, "the refusal", err, error(&account.Refusal{Code: protocol.EmptyName, Message: names.ErrEmpty.Error()}))
		_, err = s.Accounts.Create(ctx, account.New{Name: "Other"})
		ok(t, err)
		_, err = s.Accounts.BySubject(ctx, "")
		is(t, err, account.ErrNotFound)
		_, err = s.Accounts.ByName(ctx, "\x00")
		is(t, err, account.ErrNotFound)
	})
}

func TestOperatorsRaiseTheGeneration(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		alice := w.create("Alice")
		want := account.Account{ID: alice, Name: "Alice", Generation: 1}
		stored := func() {
			t.Helper()
			acct, err := w.Accounts.ByID(ctx, alice)
			ok(t, err)
			equal(t, "the account", acct, want)
		}
		raised := func(notice port.Notice, err error) string {
			t.Helper()
			ok(t, err)
			want.Generation, want.KickReason = want.Generation+1, notice.Reason
			equal(t, "the notice", notice, port.Notice{Player: alice, Generation: want.Generation, Reason: notice.Reason, Ban: protocol.Ban{Banned: want.Banned}})
			ok(t, w.AwaitDelivery(ctx, notice))
			return notice.Reason
		}
		equal(t, "the reason", raised(w.Accounts.Change(ctx, account.Kick(alice, "spam"))), "spam")
		stored()
		want.Banned = true
		raised(w.Accounts.Change(ctx, account.Ban(port.Ban{Player: alice})))
		stored()
		raised(w.Accounts.Change(ctx, account.Ban(port.Ban{Player: alice, Reason: "a\x00b\xff"})))
		want.BanReason = "a\uFFFDb\uFFFD"
		stored()
		unban := func() error {
			_, err := w.Accounts.Change(ctx, account.Ban(port.Ban{Player: alice, Lift: true}))
			return err
		}
		ok(t, unban())
		want.Banned, want.BanReason = false, ""
		stored()
		raised(w.Accounts.Change(ctx, account.SetPassword(alice, "hash")))
		want.PasswordHash = "hash"
		stored()

		raised(w.Accounts.Change(ctx, account.Delete(alice, 0)))
		_, err := w.Peek(ctx, alice)
		is(t, err, account.ErrNotFound)
		_, err = w.Accounts.Change(ctx, account.Kick(alice, ""))
		is(t, err, account.ErrNotFound)
		is(t, unban(), account.ErrNotFound)
		equal(t, "the id of a new Alice", w.create("Alice"), alice+1)
	})
}

func TestIDsStayInTheirRanges(t *testing.T) {
	onBoth(t, func(t *testing.T, d database) {
		w := d.begin("main", longLease)
		d.exec(`UPDATE counters SET next = CASE name WHEN 'player' THEN 4294967295 ELSE 9007199254740991 END`)
		equal(t, "the last player id", w.create("Last"), port.FirstNonPlayerID-1)
		_, err := w.Accounts.Create(ctx, account.New{Name: "Late"})
		says(t, err, "every player id has been used")
		_, err = w.ReserveIDs(ctx)
		says(t, err, "every entity id has been used")
	})
}
