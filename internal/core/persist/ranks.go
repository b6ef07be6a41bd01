package persist

import (
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
)

// ranks puts players' scores in the checkpoints that hold their saves.
type ranks struct {
	boards   *Boards
	entities *entity.Table
	sessions *session.Table
	failed   func(ecs.Entity, *schema.Component, error)

	written *entity.BySlot[writtenScores]
	round   entity.Round // of the last checkpoint
}

// writtenScores is what a session has last put in a checkpoint.
type writtenScores struct {
	ever   bool
	scores []port.Score
}

// KeepRanks has checkpoints carry scores. One that fails is reported, and left out.
func (s *Saves) KeepRanks(boards *Boards, failed func(ecs.Entity, *schema.Component, error)) {
	s.ranks = &ranks{boards: boards, entities: s.entities, sessions: s.sessions, failed: failed, written: entity.NewBySlot[writtenScores](s.entities)}
}

// score gives scores to some of a checkpoint's saves, so that a board never disagrees with them: to
// repairs, to the first of each session, and to those whose scores have changed.
func (r *ranks) score(c *port.Checkpoint) {
	since := r.round
	c.Ranking, r.round = r.boards.Ranking, r.entities.Round()
	for i := range c.Players {
		save := &c.Players[i]
		failed := func(c *schema.Component, err error) { r.failed(save.Player, c, err) }
		player := r.sessions.Of(save.Player)
		if player.Repairing() {
			save.Scored, save.Scores = true, r.boards.ScoreSave(save.Save, nil, failed)
			continue
		}
		parts, written := r.entities.Parts(player.Slot()), r.written.At(player.Slot())
		changed := func(p entity.Part) bool { return p.Component().HasBoards() && p.ChangedIn() > since }
		if written.ever && !slices.ContainsFunc(parts, changed) {
			continue
		}
		scores := r.boards.score(func(c *schema.Component) (any, error) { return asSaved(parts, c) }, failed)
		if !written.ever || !slices.Equal(scores, written.scores) {
			save.Scored, save.Scores, *written = true, scores, writtenScores{true, scores}
		}
	}
}

// asSaved decodes a component afresh, so that the game's function sees what the store will hold, and can change nothing.
func asSaved(parts []entity.Part, c *schema.Component) (any, error) {
	for i := range parts {
		if p := &parts[i]; p.Component() == c && p.JSON() != nil {
			return c.Decode(p.JSON())
		}
	}
	return nil, nil
}
