package simulation

import (
	"fmt"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

// player is a person, who may have any number of connections to any worlds.
type player struct {
	stem    string   // of the names that it chooses
	name    string   // of its account, if it has one
	tokens  []string // newest last
	rejoins []string // rejoin tokens, likewise
}

// client is one connection.
type client struct {
	*rig.Client
	at  *process
	who *player

	behind     bool
	sentTo     *process   // by what it read last
	rejoinHash string     // of the rejoin token by which it was last authenticated, if it was
	greeted    bool       // its welcome has been checked
	generation int64      // of the account, as its credentials were checked
	roles      port.Roles // as it was told
	unanswered []int64    // commands
	queries    []int64    // those unanswered
	durable    uint64     // the last tick that it was told is
	lastChime  int64
	roomySince uint64 // the tick since which all that it may see has fitted in its view
}

// entity is the player whose view the client has, or 0.
func (c *client) entity() ecs.Entity {
	switch {
	case c.Welcome != nil:
		return c.Welcome.ID
	case c.Attached != nil:
		return c.Attached.ID
	}
	return 0
}

func (p *process) connect(who *player) *client {
	c := &client{Client: p.ConnectFrom(fmt.Sprint("192.0.2.", p.rand.IntN(2)), oneOf(p.run, port.JSON, port.Binary2, port.Binary2)), at: p, who: who}
	p.clients = append(p.clients, c)
	return c
}

// connectPlayers opens connections with no regard for those that a player has, and sometimes several at once.
func (r *run) connectPlayers() {
	for _, who := range r.players {
		for again := r.every(7 / r.bustle); again && len(r.processes) > 0; again = r.chance(0.2) {
			if p := oneOf(r, r.processes...); p.machine.Open() {
				p.connect(who).offerCredentials()
			}
		}
	}
}

func (c *client) offerCredentials() {
	r, tokens := c.at.run, c.who.tokens
	switch roll := r.rand.IntN(20); {
	case roll == 0: // it says nothing
	case roll < 3:
		request := r.credentials(c.who, protocol.TypeAttach)
		request.Mode = oneOf(r, protocol.Control, protocol.Control, protocol.Observe)
		c.Send(request)
	case roll < 11 && len(tokens) > 0:
		token := tokens[len(tokens)-1]
		if roll < 5 {
			token = oneOf(r, tokens...)
		}
		r.db.token(token).offered = true
		c.Resume(token)
	case roll < 14 && len(c.who.rejoins) > 0:
		c.Send(protocol.Request{Type: protocol.TypeLogin, Token: oneOf(r, c.who.rejoins...)})
	default:
		c.login()
	}
}

// act may do several things in one round, as when a client logs out and hangs up at once.
func (c *client) act() {
	r := c.at.run
	if c.Closed || c.Mute {
		return
	}
	if c.entity() == 0 {
		if r.every(2) {
			c.offerCredentials()
		}
		if r.every(5) {
			c.command("give")
		}
		if r.every(4) {
			c.Drop()
		}
		return
	}
	c.play()
	switch {
	case c.behind && r.every(1.5):
		c.Do(port.Drained)
		c.behind = false
		r.count("client drained")
	case c.behind && r.every(6):
		c.command("shout")
	case !c.behind && r.every(15):
		c.Do(port.Behind)
		c.behind = true
	}
	leaving := r.every(20)
	if leaving {
		c.Send(protocol.Request{Type: oneOf(r, protocol.TypeLogout, protocol.TypeLogout, protocol.TypeSaveAndDisconnect)})
	}
	switch {
	case r.every(15), leaving && r.chance(0.2):
		c.Drop()
	case r.every(60):
		c.Mute = true // a half-open socket
	case r.every(200):
		c.Do(port.Flooded)
	}
}

func (c *client) play() {
	r := c.at.run
	if r.every(2) {
		c.walk(ecs.Offset{X: r.rand.NormFloat64(), Y: r.rand.NormFloat64(), Z: r.rand.NormFloat64() / 8})
	}
	if r.every(1) {
		c.aim()
	}
	if r.every(0.7) {
		c.command(oneOf(r, "give", "give", "give", "give", "stash", "loot", "dress", "dress", "warp", "shove", "errand"))
	}
	if r.every(1) {
		c.aim()
	}
	if r.every(0.7) {
		c.command(oneOf(r, secretCommands...))
	}
	if r.every(1) {
		c.command(oneOf(r, topicCommands...))
	}
	if r.every(1.5) {
		c.command(oneOf(r, mishapCommands...))
	}
	if r.every(2) {
		c.command(oneOf(r, "mail", "mail", "mail", "greet", "transfer"))
	}
	if r.every(8) {
		c.changeAccount()
	}
	if r.db.ferries && r.every(4) {
		c.command("sail")
	}
	if r.every(12) {
		c.command("ban")
	}
	switch {
	case r.every(12):
		c.command("fight")
	case r.every(4):
		c.query()
	case r.every(6):
		c.Send(protocol.Request{Type: protocol.TypeDurable})
	case r.every(80):
		c.command(oneOf(r, "kick", "kick", "panic"))
	case r.every(200):
		for range 40 { // more than a tick's allowance
			c.command("give")
		}
	}
}

func (c *client) command(name string) {
	c.unanswered = append(c.unanswered, c.Command(name, number{c.at.rand.Int64N(1000)}))
}

// read checks what a tick sent to the client, apart from its view.
func (c *client) read() {
	p := c.at
	if !c.greeted && c.entity() != 0 {
		c.greeted = true
		if c.Welcome != nil {
			c.checkWelcome()
		} else {
			p.count("attached to " + string(c.Attached.Mode))
		}
	}
	c.readAccounts()
	c.readQueries()
	c.readDurable()
	c.checkSilence()
	c.follow()
	for _, refusal := range c.Errors {
		p.count("error: " + string(refusal.Code))
		p.queue.noteRefusal(c, refusal.Code)
		if refusal.Seq != nil {
			c.unanswered = slices.DeleteFunc(c.unanswered, func(seq int64) bool { return seq == *refusal.Seq })
		}
	}
	for _, reply := range c.Replies {
		p.check(len(c.unanswered) > 0 && c.unanswered[0] == reply.Seq, "replies", "connection %d awaits %v and gets %d", c.Conn, c.unanswered, reply.Seq)
		p.check(c.Attached == nil || c.Attached.Mode == protocol.Control, "replies", "an observer's command ran")
		c.unanswered = c.unanswered[1:]
	}
	for _, event := range c.Events {
		if event.Name == "news" {
			c.checkNews(event)
		}
		if event.Name == "whisper" {
			c.checkWhisper(event)
		}
		if event.Name == "chime" && c.Welcome != nil { // an attached connection misses those while its player is away
			var heard chime
			p.decode(event.Data, &heard)
			// SendAll passes over a player who is about to leave, whom a hook may then hold after all.
			s := p.World.Sessions.Of(c.entity())
			passedOver := heard.N == c.lastChime+2 && s != nil && s.State() == ecs.Disconnecting
			p.check(c.lastChime == 0 || heard.N == c.lastChime+1 || passedOver, "events", "connection %d hears chime %d after %d", c.Conn, heard.N, c.lastChime)
			c.lastChime = heard.N
		}
	}
	for _, gone := range c.Despawns {
		p.count("despawn: " + string(gone.Reason))
	}
	if c.Bye != nil {
		p.count("bye: " + string(c.Bye.Code))
		c.checkBye()
		c.countRefusal()
		p.byeAt = p.World.Tick
	}
	c.Errors, c.Replies, c.Events, c.Despawns, c.Statuses = nil, nil, nil, nil, nil
}
