package simulation

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/entity"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/net/protocol"
)

// checkTick runs after every tick of every process.
func (p *process) checkTick(truth *truth) {
	p.takeAnswers()
	for _, c := range p.clients {
		c.read()
	}
	p.checkPresence(truth)
	p.checkSecrets(truth)
	p.checkQueue()
	p.clients = slices.DeleteFunc(p.clients, func(c *client) bool { return c.Closed })
	p.checkOneSession(truth)
	p.checkCoinsInMemory(truth)
	for _, c := range p.clients {
		c.checkGeneration()
		c.checkAccount()
		c.checkMirror(truth)
	}
}

// checkOneSession lets off only a process that a namesake has supplanted: that one plays on
// until it pauses, and can save nothing.
func (p *process) checkOneSession(truth *truth) {
	playing := map[ecs.Entity]bool{}
	for _, c := range p.clients {
		if c.Welcome != nil {
			if playing[c.Welcome.ID] {
				p.fail("one session", "%s has two connections", c.who.name)
			}
			playing[c.Welcome.ID] = true
		}
	}
	if p.supplanted {
		return
	}
	p.check(p.Writer.Current(), "one session", "a world ticks after it was fenced")
	for _, b := range truth.inWorld {
		for _, other := range p.processes {
			if _, there := other.World.Entities.Find(b.id); there && other != p && other.Writer.Current() {
				p.fail("one session", "entity %d is in both %s and %s", b.id, p.world, other.world)
			}
		}
	}
	for _, b := range truth.saved {
		if b.player() && p.db.Owners[b.id] != p.Writer {
			p.fail("claims", "%s has player %d without the claim", p.world, b.id)
		}
	}
}

// checkPresence sees that the hooks know who is in the world, and that only a hold keeps a body there.
func (p *process) checkPresence(truth *truth) {
	w, players := p.World, 0
	for _, b := range truth.inWorld {
		if !b.player() {
			continue
		}
		if players++; !p.play.present[b.id] {
			p.fail("hooks pair", "player %d is in the world without having joined", b.id)
		}
		s := w.Sessions.Of(b.id)
		tooSlow := func(c *client) bool { // which is found out too late for the body to leave in this tick
			return c.entity() == b.id && c.Bye != nil && c.Bye.Code == protocol.ByeTooSlow
		}
		if s.State() == ecs.Playing {
			p.check(s.Conn() != nil, "one session", "a session plays with no connection")
		} else if !slices.ContainsFunc(p.clients, tooSlow) {
			if w.Tick >= min(p.play.holds[b.id], s.StoppedPlaying()+w.Settings.Ticks(time.Minute)) {
				p.fail("holds", "player %d is still in the world %d ticks after it stopped playing", b.id, w.Tick-s.StoppedPlaying())
			}
			p.count("tick of a held body")
		}
	}
	p.check(players == len(p.play.present), "hooks pair", "a player has gone without its leave hook")
}

func (p *process) noteRevocations() {
	notices := slices.Clone(p.Inbox.Notices)
	for _, request := range p.Inbox.Requests {
		if request.Notice != nil {
			notices = append(notices, *request.Notice)
		}
	}
	for _, v := range p.Inbox.AuthResults {
		if v.Change != "" && v.Code == "" {
			notices = append(notices, port.Notice{Player: v.Player, Generation: v.Generation, Profile: v.Profile})
		} else if v.Unsure { // the core is not told the generation, and must act as if it were
			notices = append(notices, port.Notice{Player: v.Player, Generation: p.unsure[v.Conn]})
		}
	}
	for _, n := range notices {
		p.revisions[n.Player] = max(p.revisions[n.Player], n.Profile.Revision)
		p.heard[n.Player] = max(p.heard[n.Player], n.Generation)
	}
}

// checkGeneration sees that nobody plays or watches on credentials from before a kick or a ban.
func (c *client) checkGeneration() {
	p, id := c.at, c.entity()
	if c.generation < p.heard[id] && (c.Attached != nil || p.World.Sessions.Of(id).State() == ecs.Playing) {
		p.fail("revocation", "%s is in under generation %d, after the notice of %d", c.who.name, c.generation, p.heard[id])
	}
}

func (c *client) checkWelcome() {
	p, welcome := c.at, c.Welcome
	p.check(p.db.accounts.owners[welcome.ID] == c.who, "one session", "%s is welcomed as player %d", c.who.name, welcome.ID)
	token := p.db.token(welcome.Token)
	switch {
	case token.generation == 0:
		token.generation = c.generation
		c.who.tokens = append(c.who.tokens[max(0, len(c.who.tokens)-2):], welcome.Token)
		c.checkRejoin()
		p.count(map[bool]string{false: "login", true: "login to a session"}[welcome.Resumed])
	case welcome.Resumed:
		p.check(welcome.Token == p.lastToken[welcome.ID], "tokens", "%s takes its session with an old token", c.who.name)
		p.count("resume of a session")
	default:
		p.check(!token.void || p.supplanted, "tokens", "%s gets in with a token that the store had dropped", c.who.name)
		p.count("resume from the store")
	}
	c.generation, p.lastToken[welcome.ID] = token.generation, welcome.Token
}

// checkRejoin checks the welcome of a login, which may have come by a rejoin token or been given one.
func (c *client) checkRejoin() {
	p := c.at
	if token := c.Welcome.RejoinToken; token != "" {
		c.who.rejoins = append(c.who.rejoins[max(0, len(c.who.rejoins)-2):], token)
	}
	if c.rejoinHash != "" {
		p.check(!p.db.tokenByHash(c.rejoinHash).void || p.supplanted, "tokens", "%s rejoins with a token from before a logout", c.who.name)
		p.count("rejoin")
	}
}

func (c *client) checkBye() {
	p, bye := c.at, c.Bye
	if c.Welcome == nil {
		return
	}
	if bye.Code == protocol.ByeReplaced && p.settings.RejectDuplicates {
		p.check(p.db.token(c.Welcome.Token).offered, "duplicate policy", "under reject, a login replaced %s", c.who.name)
	}
	loggedOut := bye.Code == protocol.ByeLogout || bye.Code == protocol.ByeSaveAndDisconnect
	if !bye.Saved {
		if loggedOut {
			p.count("logout not confirmed")
		}
		return
	}
	id := c.Welcome.ID
	last := p.written[id]
	p.check(!p.play.present[id] && last.page == p.play.leftOn[id], "a confirmed logout is durable",
		"%s left on page %d and is told it is saved, but the store has page %d", c.who.name, p.play.leftOn[id], last.page)
	p.check(!loggedOut || last.token.Expires == 0, "tokens", "the token of %s outlives its logout", c.who.name)
	p.check(len(c.unanswered) == 0, "replies", "%s leaves with no reply to %v", c.who.name, c.unanswered)
	p.count("logout confirmed")
}

// checkStopped runs when a world says that its shutdown is complete.
func (p *process) checkStopped() {
	p.check(len(p.clients)+len(p.requests)+len(p.play.present)+len(p.saving) == 0, "shutdown",
		"%s stops with %d clients, %d requests, %d players and %d checkpoints", p.world, len(p.clients), len(p.requests), len(p.play.present), len(p.saving))
	if p.Writer.Current() {
		p.checkStoreHolds(p.survey().saved)
	}
}

// leftovers names something that a world still holds though all have gone, or returns "".
func (r *run) leftovers() string {
	if len(r.processes) != len(r.worlds) {
		return "not every world runs exactly once"
	}
	for _, p := range r.processes {
		switch {
		case !p.machine.Open(), p.cutOff(), p.now < p.frozenUntil, !p.Writer.Current():
			return p.world + " has not recovered"
		case len(p.clients)+len(p.requests)+len(p.Writer.Notices()) > 0:
			return p.world + " has clients, requests or notices"
		case slices.ContainsFunc(p.steps, func(s step) bool { return s.due > r.now }):
			return p.world + " has slow work"
		}
		if census := leftIn(p.World); len(census) > 0 {
			return fmt.Sprint(p.world, " still holds ", census)
		}
	}
	return ""
}

// leftIn is a world's census, less the game's things.
func leftIn(w *sim.World) map[string]int {
	census, things := w.Census(), len(w.Entities.Select(entity.Filter{Without: []*entity.Column{w.Entities.Players}}))
	census["entities"] -= things
	maps.DeleteFunc(census, func(_ string, n int) bool { return n == 0 })
	return census
}
