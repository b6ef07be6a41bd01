package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"
	"unicode/utf8"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// History is the past: earlier versions of players' saves, and the audit trail.
type History interface {
	// Versions lists a player's history, newest first.
	Versions(ctx context.Context, player ecs.Entity) ([]Version, error)
	// Version returns one of a player's versions and its save, as one document. It fails with [ErrNoVersion].
	Version(ctx context.Context, player ecs.Entity, id int64) (v Version, save []byte, err error)
	// Audit lists some entries, newest first: those of one player, or with 0 of all. Unless before is 0, their ids are below it.
	Audit(ctx context.Context, player ecs.Entity, before int64, most int) ([]AuditEntry, error)
	// Prune deletes the oldest versions and entries, until the rest are within bounds. It also deletes the holds on names that have run out.
	Prune(context.Context, Bounds) error
}

// ErrNoVersion means that a version has been thinned out, is another player's, or never was.
var ErrNoVersion = errors.New("the player's history has no such version")

// Version is a save as it once stood.
type Version struct {
	ID    int64      `json:"id"`
	At    int64      `json:"at"` // Unix milliseconds
	Cause port.Cause `json:"cause"`
	Bytes int        `json:"bytes"` // as stored

	Keys []port.LetterKey `json:"-"` // of the letters that it had handled; a list of versions leaves them out
}

// WholeVersion is a version with its save.
type WholeVersion struct {
	Version
	Document
}

// Document is a save as operators see it.
type Document struct {
	Save    json.RawMessage `json:"save"`                  // null before the player's first entry
	Damaged []byte          `json:"damagedSave,omitempty"` // in its place if it is not JSON
}

// DocumentOf takes the result of [port.JoinSave].
func DocumentOf(save []byte) Document {
	if json.Valid(save) && utf8.Valid(save) {
		return Document{Save: save}
	}
	return Document{Damaged: save}
}

// retention thins a player's history: for each length of time, the newest version of so many
// periods is kept. Periods with no version do not count, so an absence costs a player none.
var retention = []struct {
	period time.Duration
	count  int
}{{0, 8}, {10 * time.Minute, 6}, {time.Hour, 12}, {24 * time.Hour, 14}, {7 * 24 * time.Hour, 8}}

// MaxVersions bounds one player's history. The newest version counts for every length of time.
const MaxVersions = 44

// Thin divides a player's versions, newest first, into those that stay and those that go. It gets their times from at.
func Thin[V any](versions []V, at func(V) int64) (stay, dropped []V) {
	stays := make([]bool, len(versions))
	for _, rule := range retention {
		left, period := rule.count, rule.period.Milliseconds()
		for i := 0; i < len(versions) && left > 0; i++ {
			if i == 0 || period == 0 || at(versions[i])/period != at(versions[i-1])/period {
				stays[i], left = true, left-1
			}
		}
	}
	for i, v := range versions {
		if stays[i] {
			stay = append(stay, v)
		} else {
			dropped = append(dropped, v)
		}
	}
	return stay, dropped
}

// SplitKeeps divides a checkpoint's versions into those of the saves before it, and those of the saves that it writes.
func SplitKeeps(keeps []port.Keep) (before, after []port.Keep) {
	for _, keep := range keeps {
		if keep.Cause == port.AtLogout {
			after = append(after, keep)
		} else {
			before = append(before, keep)
		}
	}
	return before, after
}

// Bounds are how much of the past a store keeps.
type Bounds struct {
	HistoryBytes int64
	AuditAge     time.Duration // 0 is for ever
	LedgerAge    time.Duration // likewise
	Movements    int64         // in the ledger; 0 is any number
}

// PruneRegularly prunes the history, the audit trail and the ledger every minute, until ctx ends.
func (s *Store) PruneRegularly(ctx context.Context, bounds Bounds, log *slog.Logger) {
	for ctx.Err() == nil {
		limited, cancel := context.WithTimeout(ctx, time.Minute)
		if err := errors.Join(s.History.Prune(limited, bounds), s.Ledger.Prune(limited, bounds)); err != nil && ctx.Err() == nil {
			log.Warn("cannot prune the history, the audit trail or the ledger", "error", err)
		}
		cancel()
		Pause(ctx, time.Minute, nil)
	}
}

// AuditEntry is a line of the audit trail, as operators see it.
type AuditEntry struct {
	ID     int64      `json:"id"`
	At     int64      `json:"at"` // Unix milliseconds
	Action string     `json:"action"`
	Player ecs.Entity `json:"player,omitempty"`
	Name   string     `json:"name,omitempty"` // the player's at the time
	Detail string     `json:"detail,omitempty"`
	By     string     `json:"by"`
	From   string     `json:"from,omitempty"`
	Reason string     `json:"reason,omitempty"`
	World  string     `json:"world,omitempty"` // through which it was done
}

type actorKey struct{}

// WithActor returns a context under which changes enter the audit trail as that actor's.
// Without one, they are the player's own.
func WithActor(ctx context.Context, actor port.Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// ActorOf returns who acts under a context.
func ActorOf(ctx context.Context) port.Actor {
	actor, _ := ctx.Value(actorKey{}).(port.Actor)
	actor.By = cmp.Or(actor.By, "player")
	return actor
}
