package sim

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// unrankedAtOnce keeps the transaction short that a checkpoint may have to wait for.
const unrankedAtOnce = 250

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
