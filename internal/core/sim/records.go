package sim

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

const (
	// LongestPage is how many ranks can be read at once.
	LongestPage = 1000
	// unrankedAtOnce keeps the transaction short that a checkpoint may have to wait for.
	unrankedAtOnce = 250
)

// Records is what a store has of players, as of their last checkpoints. It fails with [port.ErrNotFound].
type Records interface {
	FindPlayer(ctx context.Context, name string) (ecs.Entity, error)
	ReadSave(ctx context.Context, player ecs.Entity) (head []byte, parts []port.Part, err error)
	Top(ctx context.Context, board string, skip, count int) ([]port.Rank, error)
	RankOf(ctx context.Context, board string, player ecs.Entity) (port.Rank, error)

	// BanOf returns the ban that is in force. Top and RankOf leave out a player who has one.
	BanOf(ctx context.Context, player ecs.Entity) (port.Ban, error)

	// Where returns the world of each of some players who is in one that is up. It may leave out the reader's own world.
	Where(ctx context.Context, players []ecs.Entity) (map[ecs.Entity]string, error)

	// Unranked lists, in order of id, the next saves that are not up to date under a ranking.
	Unranked(ctx context.Context, ranking port.Ranking, parts []string, after ecs.Entity, count int) ([]port.Unranked, error)
	// Rank replaces the scores of those saves that are still as they were read, and reports whether all were.
	Rank(ctx context.Context, ranking port.Ranking, saves []port.Unranked) (all bool, err error)
}

// Reader reads records in a game's terms. It is for slow work, on any goroutine.
type Reader struct {
	rules *Rules
	store Records
	world func() *World // of which only Name and Presence may be read
}

type readerKey struct{}

// WithRecords returns a context in which [ReaderOf] works.
func WithRecords(ctx context.Context, rules *Rules, store Records, world func() *World) context.Context {
	return context.WithValue(ctx, readerKey{}, &Reader{rules, store, world})
}

// ReaderOf returns the reader that a context carries.
func ReaderOf(ctx context.Context) (*Reader, error) {
	if r, ok := ctx.Value(readerKey{}).(*Reader); ok {
		return r, nil
	}
	return nil, errors.New("records can be read only with the context that the server gives to a query or a job")
}

// FindPlayer returns the player who goes by any spelling of a name.
func (r *Reader) FindPlayer(ctx context.Context, name string) (ecs.Entity, error) {
	if _, err := names.Clean(name); err != nil {
		return 0, port.ErrNotFound
	}
	return r.store.FindPlayer(ctx, name)
}

// askerKey leads, in a query's context, to the player who will be sent its result.
type askerKey struct{}

// CheckVisible fails in a query whose sender could not be sent a player's component in an update.
func (r *Reader) CheckVisible(ctx context.Context, component schema.Key, player ecs.Entity) error {
	c, err := r.rules.Saved(component)
	if asker, inQuery := ctx.Value(askerKey{}).(ecs.Entity); err == nil && inQuery && !c.Public && !(c.Sent() && asker == player) {
		return fmt.Errorf("component %q of player %d is not sent to player %d, who asks: call game.ReadPrivate, and return only what it may see", c.Name, player, asker)
	}
	return err
}

// Read returns a pointer to a component of a player's save.
func (r *Reader) Read(ctx context.Context, component schema.Key, player ecs.Entity) (any, error) {
	c, err := r.rules.Saved(component)
	if err != nil {
		return nil, err
	}
	head, parts, err := r.store.ReadSave(ctx, player)
	if err != nil {
		return nil, err
	}
	value, err := persist.ReadComponent(r.rules.Registry, c, head, parts)
	if err != nil {
		return nil, fmt.Errorf("component %q of player %d cannot be read: %w", c.Name, player, err)
	}
	if value == nil {
		return nil, port.ErrNotFound
	}
	return value, nil
}

// Board is the main board of a component, or one of its named boards.
type Board struct {
	Component schema.Key
	Name      *string // nil for the main one
}

// Top returns a page of a board. Its bounds often come from a client, so bad ones are a [Rejection].
func (r *Reader) Top(ctx context.Context, b Board, skip, count int) ([]port.Rank, error) {
	board, err := r.storedName(b)
	if err != nil {
		return nil, err
	}
	if skip < 0 || count < 0 || count > LongestPage {
		return nil, Rejection(fmt.Sprintf("a page skips 0 or more ranks, and holds 0 to %d", LongestPage))
	}
	return r.store.Top(ctx, board, skip, count)
}

// RankOf returns a player's place on a board.
func (r *Reader) RankOf(ctx context.Context, b Board, player ecs.Entity) (port.Rank, error) {
	board, err := r.storedName(b)
	if err != nil {
		return port.Rank{}, err
	}
	return r.store.RankOf(ctx, board, player)
}

// BanOf returns a player's ban, if one is in force.
func (r *Reader) BanOf(ctx context.Context, player ecs.Entity) (port.Ban, error) {
	return r.store.BanOf(ctx, player)
}

func (r *Reader) storedName(b Board) (string, error) {
	switch c, err := r.rules.Saved(b.Component); {
	case err != nil:
		return "", err
	case b.Name == nil && c.Ranked == nil:
		return "", fmt.Errorf("component %q is not Ranked", c.Name)
	case b.Name == nil:
		return c.Name, nil
	case c.RankedIn == nil:
		return "", fmt.Errorf("component %q is not RankedIn", c.Name)
	default:
		return c.NamedBoard(*b.Name), nil
	}
}

// RankStored ranks the next few stored players whose scores are not up to date, and returns where to go
// on from. It stays where it is if a checkpoint got in its way.
func (r *Rules) RankStored(ctx context.Context, store Records, after ecs.Entity, log *slog.Logger) (next ecs.Entity, done bool, err error) {
	boards := persist.NewBoards(r.Registry)
	saves, err := store.Unranked(ctx, boards.Ranking, boards.Names, after, unrankedAtOnce)
	if err != nil || len(saves) == 0 {
		return after, err == nil, err
	}
	next = saves[len(saves)-1].Player
	for i := range saves {
		save := &saves[i]
		save.Scores = boards.ScoreSave(save.Save, save.Parts, func(c *schema.Component, err error) { logUnranked(log, save.Player, c, err) })
	}
	if all, err := store.Rank(ctx, boards.Ranking, saves); err != nil || !all {
		return after, false, err
	}
	return next, false, nil
}

// keepRanks has checkpoints carry scores, and asks the shell to rank the stored players that lack them.
func (w *World) keepRanks() {
	boards := persist.NewBoards(w.Rules.Registry)
	if w.out.RankStored = boards.Ranking != 0; !w.out.RankStored {
		return
	}
	w.Saves.KeepRanks(boards, func(player ecs.Entity, c *schema.Component, err error) {
		logUnranked(w.Log, player, c, err)
		w.Count(port.Panics, "rank/"+c.Name)
		w.faults.report(fmt.Errorf("player %d cannot be ranked by %q: %w", player, c.Name, err))
	})
}

func logUnranked(log *slog.Logger, player ecs.Entity, c *schema.Component, err error) {
	log.Error("a player is left off a board", "board", c.Name, "id", player, "error", err.Error())
}
