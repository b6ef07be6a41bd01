package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/net/protocol"
)

var accountsMustHappen = []string{
	"guest made", "made: claim", "made: change_password", "made: rename", "made: logout_everywhere", "made: delete_account",
	"change outlived its connection", "change of unknown outcome", "error: bad_credentials", "error: forbidden",
	"role set", "ban by the game", "ban lifted by the game", "shorter ban ignored", "deletion heard", "deletion undone", "deletion while a world is down",
}

// accountBooks is what the checks know of accounts, over all worlds.
type accountBooks struct {
	owners map[ecs.Entity]*player
	toHear []int64 // a serial for each deletion and each world that there was
}

// gameBan is the longest ban of a player by the game in one process.
type gameBan struct {
	until int64
	tick  uint64
}

func deletionSerial(world string, player ecs.Entity) int64 {
	return -int64(world[0])<<40 - int64(player)
}

func (p *play) installAccounts(g *game.Game) {
	p.bans = map[ecs.Entity]gameBan{}
	game.Command(g, "ban", func(t *game.Tick, _ ecs.Entity, a number) error {
		who, d := ecs.Entity(1+a.N%16), time.Duration(a.N)*5*time.Millisecond
		if a.N%5 == 0 {
			t.Unban(who)
			delete(p.bans, who)
			p.count("ban lifted by the game")
			return nil
		}
		t.Ban(who, d, "by the game")
		if until := t.Now().Add(d).UnixMilli(); until > p.bans[who].until {
			p.bans[who] = gameBan{until, t.Number()}
		}
		p.count("ban by the game")
		return nil
	}, game.Requires("moderator"))
	g.OnDelete(func(t *game.Tick, player ecs.Entity) {
		p.check((*sim.Tick)(t).World().Sessions.Of(player) == nil, "deletions", "the hook runs while player %d has a session", player)
		if t.Rand().IntN(6) == 0 {
			p.count("deletion undone")
			panic(deliberatePanic)
		}
		p.flow.taken = append(p.flow.taken, deletionSerial(t.World(), player))
		p.count("deletion heard")
	})
}

// credentials are those that a person has now. They may be void by the time that they are checked.
func (r *run) credentials(who *player, kind protocol.Type) protocol.Request {
	switch acct := r.db.Account(who.name); {
	case acct == nil:
		return protocol.Request{Type: kind, Name: who.name}
	case acct.Guest():
		return protocol.Request{Type: kind, Secret: acct.GuestHash}
	default:
		return protocol.Request{Type: kind, Name: oneOf(r, who.name, strings.ToUpper(who.name)), Password: string(acct.PasswordHash)}
	}
}

func (c *client) login() {
	if r := c.at.run; r.db.Account(c.who.name) == nil && r.chance(0.4) {
		c.Send(protocol.Request{Type: protocol.TypeLogin, Guest: true})
	} else {
		request := r.credentials(c.who, protocol.TypeLogin)
		request.Rejoin = c.Conn%3 != 0
		c.Send(request)
	}
}

func (c *client) changeAccount() {
	r := c.at.run
	request := protocol.Request{
		Type: oneOf(r, protocol.TypeChangePassword, protocol.TypeChangePassword, protocol.TypeRename, protocol.TypeRename, protocol.TypeLogoutEverywhere),
		Name: c.who.stem + oneOf(r, "", "-a", "-b", "-c", "-d"), NewPassword: fmt.Sprint("password ", r.rand.Int()),
	}
	if acct := r.db.Accounts[c.entity()]; acct != nil && !r.chance(0.1) {
		request.Password, request.Secret = string(acct.PasswordHash), acct.GuestHash
	}
	if r.chance(0.06) {
		request.Type = protocol.TypeDeleteAccount
	} else if request.Secret != "" && r.chance(0.7) {
		request.Type = protocol.TypeClaim
	}
	c.Request(request)
}

// judgeCredentials has the store give an authentication result, and tells each person what has become of its account.
func (p *process) judgeCredentials(check port.Check) port.AuthResult {
	db := p.db
	owner := db.accounts.owners[check.Player]
	main := owner != nil && db.Account(owner.name) == db.Accounts[check.Player]
	result := p.Verify(check, p.clock().UnixMilli())
	c := p.clientOn(check.Conn)
	if c != nil {
		c.rejoinHash = ""
		if check.Type == protocol.TypeLogin {
			c.rejoinHash = check.TokenHash
		}
	}
	switch {
	case result.Code != "":
	case result.Change != "":
		if p.count("made: " + string(result.Change)); result.Change == protocol.TypeDeleteAccount {
			p.noteDeletion(check.Player)
		} else if main {
			owner.name = db.Accounts[check.Player].Name
		}
	case c != nil && db.accounts.owners[result.Player] == nil:
		if db.accounts.owners[result.Player] = c.who; check.Guest && db.Account(c.who.name) == nil {
			c.who.name = result.Name
			p.count("guest made")
		}
	}
	return result
}

func (p *process) clientOn(conn port.ConnID) *client {
	if i := slices.IndexFunc(p.clients, func(c *client) bool { return c.Conn == conn }); i >= 0 {
		return p.clients[i]
	}
	return nil
}

func (p *process) deleteAccount(player ecs.Entity) {
	p.publish(account.Delete(player, rig.NameHold))
	p.noteDeletion(player)
}

func (r *run) noteDeletion(player ecs.Entity) {
	for _, world := range slices.Sorted(maps.Keys(r.db.Worlds)) {
		r.db.accounts.toHear = append(r.db.accounts.toHear, deletionSerial(world, player))
		if !slices.ContainsFunc(r.processes, func(p *process) bool { return p.world == world }) {
			r.count("deletion while a world is down")
		}
	}
	for _, who := range r.players {
		if r.db.Account(who.name) == nil {
			who.name = fmt.Sprint(who.stem, "-", player) // the last one may be held now
		}
	}
	r.checkLedger()
	r.count("account deleted")
}

// deleteForgotten deletes the accounts that nobody will come back to, such as a second guest's.
func (r *run) deleteForgotten() {
	for _, id := range slices.Sorted(maps.Keys(r.db.Accounts)) {
		if !slices.ContainsFunc(r.players, func(who *player) bool { return r.db.Account(who.name) == r.db.Accounts[id] }) {
			oneOf(r, r.processes...).deleteAccount(id)
		}
	}
}

func (r *run) checkDeletionsHeard() {
	for _, serial := range r.db.accounts.toHear {
		r.check(r.db.mail.taken[serial], "deletions", "the world %c… never hears that player %d is deleted", -serial>>40, -serial&(1<<40-1))
	}
}

func (r *run) operateOnRoles() {
	if len(r.processes) == 0 || !r.every(1) {
		return
	}
	p, acct := oneOf(r, r.processes...), r.db.Account(oneOf(r, r.players...).name)
	if acct != nil && p.now >= p.frozenUntil && !p.cutOff() {
		notice := p.change(account.SetRole(acct.ID, oneOf(r, "moderator", "builder"), r.chance(0.7)))
		p.later(r.delay(), func() { p.ask(port.Request{Notice: &notice}, func(port.Answer) { p.count("role set") }) })
	}
}

// readAccounts takes what a tick told the client of its account.
func (c *client) readAccounts() {
	p := c.at
	for _, told := range c.Accounts {
		if c.roles = account.RolesOf(told.Roles...); told.Token != "" {
			c.Welcome.Token, p.lastToken[c.entity()] = told.Token, told.Token
			p.db.token(told.Token).generation = c.generation
			c.who.tokens = append(c.who.tokens, told.Token)
		}
	}
	c.Accounts = nil
}

// checkAccount sees that no news of an account is lost or overtaken by older news, and that a ban by the game keeps its player out.
func (c *client) checkAccount() {
	p, id := c.at, c.entity()
	s := p.World.Sessions.Of(id)
	playing := c.Welcome != nil && s.State() == ecs.Playing
	if playing {
		p.check(s.Profile().Revision >= p.revisions[id], "profiles", "%s plays at revision %d, after the news of %d", c.who.name, s.Profile().Revision, p.revisions[id])
		p.check(c.roles == s.Profile().Roles, "profiles", "%s was told the roles %q, and has %q", c.who.name, c.roles, s.Profile().Roles)
	}
	if ban := p.play.bans[id]; (playing || c.Attached != nil) && p.World.Now < ban.until && p.Writer.Current() {
		p.check(ban.tick <= p.db.Worlds[p.world].Tick && !storesBan(p.db.Accounts[id], ban), "bans", "%s is in, though the game has banned it", c.who.name)
	}
}

// watchBans returns the checks to make once a checkpoint has been applied: its bans have shortened none, and no board shows their players.
func (p *process) watchBans(bans []port.Ban) (check func()) {
	earlier := map[ecs.Entity]port.Ban{}
	for _, ban := range bans {
		lifts := func(b port.Ban) bool { return b.Player == ban.Player && b.Lift }
		if stored, err := p.db.BanOf(p.t.Context(), ban.Player); err == nil && !slices.ContainsFunc(bans, lifts) {
			if earlier[ban.Player] = stored; stored.Until == 0 || stored.Until > ban.Until {
				p.count("shorter ban ignored")
			}
		}
	}
	return func() {
		for _, player := range slices.Sorted(maps.Keys(earlier)) {
			now, err := p.db.BanOf(p.t.Context(), player)
			was := earlier[player]
			p.check(err == nil && (now == was || was.Until != 0 && now.Until > was.Until), "bans", "the ban %+v has become %+v", was, now)
			_, err = p.db.RankOf(p.t.Context(), "wallet", player)
			p.check(err == port.ErrNotFound, "bans", "player %d is banned, and on a board", player)
		}
	}
}

func storesBan(a *memstore.Account, ban gameBan) bool {
	return a != nil && a.Banned && a.BanUntil == ban.until
}
