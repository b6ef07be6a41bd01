package account

import (
	"fmt"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

// Change is a change to an account that exists. It enters itself in the audit trail, tells the other worlds,
// and returns the notice for the caller to give to its own. It fails with [ErrNotFound].
type Change func(Tx) (port.Notice, error)

// draft is a locked account that is being changed.
type draft struct {
	Account
	tx      Tx
	notice  port.Notice
	deleted bool
}

// edit returns the change that apply makes to a player's account.
func edit(player ecs.Entity, apply func(*draft) error) Change {
	return func(tx Tx) (port.Notice, error) {
		before, found := tx.Lock(player)
		if !found {
			return port.Notice{}, ErrNotFound
		}
		d := &draft{Account: before, tx: tx, notice: port.Notice{Player: player}}
		if err := apply(d); err != nil {
			return port.Notice{}, err
		}
		if d.deleted {
			tx.Delete(player)
		} else {
			tx.Update(d.Account)
		}
		if d.Revision != before.Revision {
			d.notice.Profile = d.Profile()
		}
		if d.notice != (port.Notice{Player: player}) {
			tx.Announce(d.notice)
		}
		return d.notice, nil
	}
}

func (d *draft) audit(action, detail string) {
	d.tx.Audit(port.Entry{Action: action, Player: d.ID, Detail: detail})
}

// revoke raises the generation, which ends the player's session, token and controllers.
func (d *draft) revoke(reason string) {
	d.Generation++
	d.KickReason = Storable(reason)
	d.notice.Generation, d.notice.Reason = d.Generation, d.KickReason
}

// delete holds the account's name, so that no stranger gets what is meant for its last owner. Former names stay held too.
func (d *draft) delete(action string, hold time.Duration) {
	d.deleted = true
	d.tx.SetHolds(d.ID, append(d.tx.Holds(d.ID), Hold{NameOf(d.Name), d.tx.Now() + hold.Milliseconds()}))
	d.audit(action, "")
}

// Storable replaces what PostgreSQL cannot hold in text.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Kick ends a player's session, token and controllers.
func Kick(player ecs.Entity, reason string) Change {
	return edit(player, func(d *draft) error {
		d.revoke(reason)
		d.audit("kick", "")
		return nil
	})
}

// SetPassword kicks a player and replaces the hash of its password. A guest stops being one.
func SetPassword(player ecs.Entity, hash port.Secret) Change {
	return Request{Kind: protocol.TypeChangePassword, Player: player, PasswordHash: hash}.Apply
}

// Rename is an operator's: it renames a player, and holds its former name for a while.
func Rename(player ecs.Entity, name string, hold time.Duration) Change {
	return Request{Kind: protocol.TypeRename, Player: player, Name: name, Hold: hold}.Apply
}

// Delete kicks a player, deletes its account, and holds its name for a while.
func Delete(player ecs.Entity, hold time.Duration) Change {
	return Request{Kind: protocol.TypeDeleteAccount, Player: player, Hold: hold}.Apply
}

// Request is one of the changes that players may ask for, once their credentials have been checked.
type Request struct {
	Kind       protocol.Type
	Player     ecs.Entity
	Generation int64 // that the account must still have; 0 if an operator asks

	Name         string        // as typed, in a claim or a rename
	Hold         time.Duration // of the name that a rename or a deletion gives up
	PasswordHash port.Secret   // in a claim or a new password
	Subject      string        // in a claim by JWT
	TokenRoles   port.Roles    // likewise
}

// Apply is the request as a [Change]. All but a rename kick the player. It may fail with a [*Refusal].
func (r Request) Apply(tx Tx) (port.Notice, error) {
	if r.Kind == protocol.TypeClaim || r.Kind == protocol.TypeRename || r.Kind == protocol.TypeDeleteAccount {
		tx.LockNames()
	}
	return edit(r.Player, func(d *draft) error {
		if r.Generation != 0 && r.Generation != d.Generation {
			return ErrOvertaken
		}
		if reason := KickReason(r.Kind); reason != "" {
			d.revoke(reason)
		}
		switch r.Kind {
		case protocol.TypeClaim:
			return d.claim(r)
		case protocol.TypeRename:
			return d.rename(r)
		case protocol.TypeChangePassword:
			if d.Guest() {
				d.Revision++
			}
			d.PasswordHash, d.GuestHash = r.PasswordHash, ""
			d.audit("password", "")
		case protocol.TypeLogoutEverywhere:
			d.audit("logout-all", "")
		case protocol.TypeDeleteAccount:
			d.delete("delete", r.Hold)
		default:
			return fmt.Errorf("%q is no change to an account", r.Kind)
		}
		return nil
	})(tx)
}

// KickReason returns what others who had the player are told when a change voids their
// credentials, or "" if this type of message voids none.
func KickReason(change protocol.Type) string {
	switch change {
	case protocol.TypeClaim:
		return "the account was claimed"
	case protocol.TypeChangePassword:
		return "the password was changed"
	case protocol.TypeLogoutEverywhere:
		return "the player logged out everywhere"
	case protocol.TypeDeleteAccount:
		return "the account was deleted"
	}
	return ""
}

// IsChange reports whether a type of message asks to change an account.
func IsChange(kind protocol.Type) bool { return kind == protocol.TypeRename || KickReason(kind) != "" }
