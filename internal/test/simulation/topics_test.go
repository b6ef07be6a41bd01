package simulation

import (
	"context"
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

var topicCommands = []string{"subscribe", "subscribe", "unsubscribe", "publish", "publish", "publish", "where"}

type (
	news   number // a published event, numbered in order
	search number // a job that asks where players are
)

// bulletin is the game's own account of some news.
type bulletin struct {
	by    *play
	topic string
	// hearers is who subscribed when each process got it. One that never got it has no entry.
	hearers map[*play][]ecs.Entity
}

// subscriptions is the game's own account of one process's topics.
type subscriptions struct {
	subscribers map[string][]ecs.Entity
	lastNews    map[[2]any]int64 // by connection and publisher
}

func (p *play) installTopics(g *game.Game) {
	p.subscriptions = subscriptions{map[string][]ecs.Entity{}, map[[2]any]int64{}}
	game.Event[news](g, "news")
	for _, name := range []string{"subscribe", "unsubscribe", "publish"} {
		game.Command(g, name, func(t *game.Tick, from ecs.Entity, a number) error {
			topic, n := fmt.Sprint("topic ", a.N%2), p.newPage()
			map[string]func(){
				"subscribe":   func() { t.Subscribe(from, topic) },
				"unsubscribe": func() { t.Unsubscribe(from, topic) },
				"publish":     func() { t.Publish(topic, news{n}) },
			}[name]()
			switch {
			case a.N%7 == 0:
				p.count("news rolled back")
				return game.Reject("on second thoughts")
			case name == "publish":
				p.shared.bulletins[n] = bulletin{p, topic, map[*play][]ecs.Entity{p: p.subscribers[topic]}}
			case name == "subscribe":
				p.subscribers[topic] = append(without(p.subscribers[topic], from), from)
			default:
				p.subscribers[topic] = without(p.subscribers[topic], from)
			}
			return nil
		})
	}
	game.Command(g, "where", func(t *game.Tick, _ ecs.Entity, _ number) error {
		t.Start(search{})
		return nil
	})
	game.Job(g, "search", p.search, func(*game.Tick, search, int, error) {})
}

func without(players []ecs.Entity, player ecs.Entity) []ecs.Entity {
	return slices.DeleteFunc(slices.Clone(players), func(other ecs.Entity) bool { return other == player })
}

func (s *subscriptions) endSubscriptions(player ecs.Entity) {
	for topic, players := range s.subscribers {
		s.subscribers[topic] = without(players, player)
	}
}

// search sees that Where is exact for this world, and names another only if that owns the player.
func (p *play) search(ctx context.Context, _ search) (int, error) {
	players := []ecs.Entity{1, 2, 3, 4, 5, 6, 7, 8}
	worlds, err := game.Where(ctx, players...)
	for _, player := range players {
		if world, owner := worlds[player], p.shared.Owners[player]; p.present[player] {
			p.check(world != "", "where", "player %d is here, and is said to be offline", player)
		} else if world != "" {
			p.check(owner.Current() && owner.World == world, "where", "player %d is said to be in %s, which does not own it", player, world)
			p.count("found in another world")
		}
	}
	return 0, err
}

// hear brings the world its notifications, late or never, but in order.
func (p *process) hear() {
	if p.fault(0.3) {
		return
	}
	heard := p.Writer.Heard()
	if len(heard.Events)+len(heard.Letters) > 0 && (p.cutOff() || p.fault(0.1)) {
		heard = port.Notifications{Missed: true}
		p.count("notifications lost")
	}
	if p.Inbox.Heard = heard; heard.Letters != nil {
		p.count("woken for a letter")
	}
}

// sendNews ends a tick. What came from other worlds went to those who subscribe now.
func (p *process) sendNews() {
	for _, event := range p.World.In.Heard.Events {
		var heard news
		p.decode(event.Data, &heard)
		b, committed := p.db.bulletins[heard.N]
		p.check(committed, "topics", "%s is sent news %d, which was rolled back", p.world, heard.N)
		b.hearers[p.play] = p.play.subscribers[b.topic]
	}
	if !p.cutOff() {
		p.Writer.Publish(p.Out.Published)
	}
}

func (c *client) checkNews(event protocol.Event) {
	var heard news
	p := c.at
	p.decode(event.Data, &heard)
	b := p.db.bulletins[heard.N]
	p.check(slices.Contains(b.hearers[p.play], c.entity()), "topics", "connection %d hears news %d, which is not for it", c.Conn, heard.N)
	stream := [2]any{c.Conn, b.by}
	p.check(heard.N > p.play.lastNews[stream], "topics", "connection %d hears news %d after %d", c.Conn, heard.N, p.play.lastNews[stream])
	p.play.lastNews[stream] = heard.N
	if p.count("news heard"); b.by != p.play {
		p.count("news from another world")
	}
}
