package simulation

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/net/protocol"
)

// ranking is the option of the wallet. Some runs are of a release that ranks nothing, as in an update that is rolled back.
func (p *play) ranking() game.Option {
	if p.pages%4 == 0 {
		return game.Saved
	}
	p.ranks = true
	return game.Ranked(func(w wallet) int64 { return w.N })
}

// leagues puts a player on one named board, which changes with its coins.
func (p *play) leagues() game.Option {
	if !p.ranks {
		return game.Saved
	}
	return game.RankedIn(func(w wallet) map[string]int64 { return map[string]int64{fmt.Sprint(w.N % 3): w.N} })
}

// whoAmI is a query. It answers with the asker, so that a reply to the wrong player shows.
func (p *play) whoAmI(ctx context.Context, from ecs.Entity, _ number) (ecs.Entity, error) {
	if _, err := game.Read[wallet](ctx, from); err != nil || !p.ranks {
		return from, err
	}
	rank, err := game.RankOf[wallet](ctx, from)
	return rank.Player, err
}

func (c *client) query() {
	times := 1
	if c.at.chance(0.1) {
		times = 40 // more than one connection may have under way
	}
	for range times {
		c.queries = append(c.queries, c.Command("who", number{}))
	}
}

// readQueries takes the answers to queries, in any order, out of what a tick sent.
func (c *client) readQueries() {
	p := c.at
	answers := func(seq int64) bool {
		before := len(c.queries)
		c.queries = slices.DeleteFunc(c.queries, func(asked int64) bool { return asked == seq })
		return len(c.queries) < before
	}
	for _, refusal := range c.Errors {
		if refusal.Seq != nil {
			answers(*refusal.Seq)
		}
	}
	c.Replies = slices.DeleteFunc(c.Replies, func(reply protocol.Reply) bool {
		if !answers(reply.Seq) {
			return false
		}
		var who ecs.Entity
		if p.count("query: " + string(reply.Code)); reply.OK {
			p.decode(reply.Result, &who)
			p.check(who == c.entity(), "replies", "player %d gets the answer to a query of player %d", c.entity(), who)
		}
		return true
	})
	if c.Bye != nil && c.Bye.Code == protocol.ByeLogout {
		p.check(len(c.queries) == 0, "replies", "connection %d logs out with queries %v unanswered", c.Conn, c.queries)
	}
}

func (a *attempt) query(work *machine.Query) {
	a.answer(a.transact(func() error { work.Result = a.RunQuery(work.Query); return nil }))
}

func (a *attempt) rankStored(work *machine.RankStored) {
	a.answer(a.transact(func() (err error) {
		if work.Next, work.Done, err = a.Game.Rules().RankStored(a.t.Context(), a.db, work.After, a.Log); !work.Done {
			a.count("stored players ranked")
		}
		for _, player := range slices.Sorted(maps.Keys(a.db.Accounts)) {
			account := a.db.Accounts[player]
			a.check(player <= work.After || len(account.Save) == 0 || account.Ranking != 0, "ranks", "player %d is passed over", player)
			a.checkRank(player)
		}
		return err
	}))
}

// checkRank sees that a score which claims to be up to date is that of the stored save.
func (p *process) checkRank(player ecs.Entity) {
	if account := p.db.Accounts[player]; account.Ranking != 0 && !p.db.damaged[player] && !p.db.records[player].uncreated {
		coins := p.db.records[player].coins - p.db.records[player].pouch
		want := []port.Score{{Board: "wallet", Points: coins}, {Board: fmt.Sprint("wallet/", coins%3), Points: coins}}
		p.check(slices.Equal(account.Scores, want), "ranks", "player %d has the scores %v, and should have %v", player, account.Scores, want)
	}
}

// readDurable sees that a tick which the client is told is durable is in the store.
func (c *client) readDurable() {
	if p := c.at; c.Durable != c.durable {
		p.check(c.durable < c.Durable && c.Durable <= p.db.Worlds[p.world].Tick, "durable", "connection %d is told that tick %d is", c.Conn, c.Durable)
		c.durable = c.Durable
		p.count("told what is durable")
	}
}
