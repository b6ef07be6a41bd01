package gametest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/rig"
	"github.com/tickworld/tickworld/net/protocol"
)

// The players of a run. The last is granted roles.
var playerNames = [...]string{"Alice", "Bob", "Carol"}

// action is one step of a run. Each can be done in any state, so that any of the steps before it can be left out.
type action struct {
	verb      verb
	player    int
	world     int // of a crash or a restart: its index in the order of starting
	command   string
	args      json.RawMessage // made by the recipe, if nil
	recipe    recipe
	nextID    ecs.Entity // see idShift
	direction ecs.Offset
	length    time.Duration
}

type verb uint8

const (
	join verb = iota
	try
	send // with no tick after it, so that the next step shares one
	walk // for its length, or with none until further notice
	drop
	logout
	wait
	skip
	crash
	restart
)

// run is one world, and what [Explore] has done in it. It uses a World only as a test can, and writes down each call.
type run struct {
	fakeT
	world    *World
	commands []string
	players  [len(playerNames)]bot
	actions  []action
	code     []string
	idShifts []idShift

	unanswered []sentCommand
	lastReply  protocol.Reply
	outcomes   outcomes
}

// bot is one of the players that Explore controls.
type bot struct {
	*Player // nil until it joins
	memory  memory
	roles   []string
}

type sentCommand struct {
	command *sim.Command
	player  int
	client  *rig.Client
	seq     int64
}

// begin starts a run, which counts its replies in outcomes.
func (x *explorer) begin(outcomes outcomes) *run {
	r := &run{fakeT: fakeT{TB: x.t, log: &x.warnings}, outcomes: outcomes}
	r.guard(func() {
		noRealJobs := Option{func(w *World) { w.jobs.failing = true }}
		r.world = New(&r.fakeT, x.install, append([]Option{noRealJobs}, x.options...)...)
		commands := maps.Clone(r.rules().Commands)
		for _, name := range r.world.exploring.except {
			if delete(commands, name); r.rules().Commands[name] == nil {
				r.Fatalf("Except names %q, and the game has no such command", name)
			}
		}
		if r.commands = slices.Sorted(maps.Keys(commands)); len(r.rules().Jobs) > 0 {
			for world := range r.world.cluster.worlds {
				r.write("%s.FailJobs()", r.worldSource(world))
			}
		}
	})
	return r
}

func (r *run) rules() *sim.Rules { return r.world.config.Game.Rules() }

// finish does the checks that come at the end of a test.
func (r *run) finish() {
	for _, cleanup := range r.cleanups {
		r.guard(cleanup)
	}
}

// do takes one step, unless the run has failed.
func (r *run) do(a action) {
	r.guard(func() {
		r.actions = append(r.actions, a)
		r.perform(&r.actions[len(r.actions)-1])
		r.collectReplies()
		r.noteIDs(&r.actions[len(r.actions)-1])
	})
}

func (r *run) perform(a *action) {
	w, p, name := r.world, &r.players[a.player], variable(a.player)
	switch {
	case a.verb == wait:
		r.wait(a.length)
	case a.verb == skip:
		r.write("w.Skip(%s)", durationSource(a.length))
		w.Skip(a.length)
	case a.verb == crash:
		r.write("%s.Crash()", r.worldSource(a.world))
		w.cluster.worlds[a.world].Crash()
	case a.verb == restart:
		r.write("%s.Restart()", r.worldSource(a.world))
		w.cluster.worlds[a.world].Restart()
	case a.verb == drop && p.connected():
		r.write("%s.Drop()", name)
		p.Drop()
	case a.verb == logout && p.connected():
		r.write("%s.Logout()", name)
		p.Logout()
	case a.verb == drop, a.verb == logout, !r.connect(a.player):
	case a.verb == walk:
		if r.move(a.player, a.direction); a.length > 0 {
			r.wait(a.length)
			r.move(a.player, ecs.Offset{})
		}
	case a.verb == try, a.verb == send:
		r.command(a)
	}
}

func (p *bot) connected() bool {
	return p.Player != nil && p.client.Welcome != nil && !p.client.Closed
}

// connect brings a player into the world if it is not there, and reports whether it now is.
// The game may have banned, kicked or refused it, or the world may be full.
func (r *run) connect(player int) bool {
	p, name := &r.players[player], variable(player)
	var refusal *protocol.Error
	if p.Player == nil {
		line := r.write("%s := w.Join(%q)", name, playerNames[player])
		if p.Player, refusal = r.world.TryJoin(playerNames[player]); p.keptOut(refusal) {
			r.code[line] = fmt.Sprintf("%s, _ := w.TryJoin(%q)", name, playerNames[player])
		}
		r.code[line] += fmt.Sprint(" // player ", p.ID)
	} else if _, banned := r.world.Banned(p.ID); !banned && !p.connected() {
		line := r.write("%s.Rejoin()", name)
		if refusal = p.TryRejoin(); p.keptOut(refusal) {
			r.code[line] = name + ".TryRejoin()"
		}
	}
	if refusal != nil && !p.keptOut(refusal) {
		r.Fatalf("%s cannot join: %s: %s", p.name, refusal.Code, refusal.Message)
	}
	return p.connected()
}

// keptOut reports whether a login that has just been tried was queued, or refused on purpose.
func (p *bot) keptOut(refusal *protocol.Error) bool {
	return p.Place() > 0 || refusal != nil && (refusal.Code == protocol.Rejected || refusal.Code == protocol.Code(protocol.ByeKicked))
}

func (r *run) wait(length time.Duration) {
	r.write("w.Run(%s)", durationSource(length))
	r.world.Run(length)
}

func (r *run) move(player int, direction ecs.Offset) {
	if p := &r.players[player]; p.connected() {
		r.write("%s.Move(ecs.Offset{X: %v, Y: %v})", variable(player), direction.X, direction.Y)
		p.Move(direction)
	}
}

func (r *run) command(a *action) {
	p, name, command := &r.players[a.player], variable(a.player), r.rules().Commands[a.command]
	for _, anyOf := range command.Requires {
		if role := anyOf[0]; a.player == len(r.players)-1 && !slices.Contains(p.roles, role) {
			p.roles = append(p.roles, role)
			r.write("w.Grant(%s.ID, %q)", name, role)
			r.world.Grant(p.ID, role)
		}
	}
	if a.args != nil {
		a.args = r.shiftIDs(a.args)
	} else if p.connected() {
		r.observe(p)
		a.args = r.makeArgs(a.player, command, a.recipe)
	}
	args := r.fillInPlayers(a.args)
	if !p.connected() {
		return
	}
	call := fmt.Sprintf("(%q, %s)", a.command, argsSource(args))
	line, seq := r.write("%s.Send%s", name, call), p.client.Command(a.command, args)
	r.unanswered = append(r.unanswered, sentCommand{command, a.player, p.client, seq})
	if a.verb == send {
		return
	}
	// This is Try, but for a player who is kicked before the reply, which would fail a test.
	for ticks := 0; ; ticks++ {
		if _, answered := p.client.Reply(seq); answered {
			r.code = append(r.code[:line], name+".Try"+call)
			return
		} else if p.client.Closed || ticks == r.world.config.Settings.TickRate {
			return
		}
		r.write("w.Step()")
		r.world.Step()
	}
}

func (r *run) collectReplies() {
	r.lastReply = protocol.Reply{}
	r.unanswered = slices.DeleteFunc(r.unanswered, func(sent sentCommand) bool {
		reply, answered := sent.client.Reply(sent.seq)
		if answered {
			r.lastReply = reply
			r.outcomes.add(sent.command.Name, reply)
			r.players[sent.player].memory.hear(sent.command.Reply.Type(), reply.Result)
		}
		return answered || sent.client.Closed
	})
}

// write adds a line of code, and returns its index.
func (r *run) write(format string, args ...any) int {
	r.code = append(r.code, fmt.Sprintf(format, args...))
	return len(r.code) - 1
}

// source returns the run as a Go function.
func (r *run) source() string {
	body := "\n\t" + strings.Join(r.code, "\n\t")
	for player := range playerNames {
		if name := variable(player); !strings.Contains(body, "\n\t"+name+".") && !strings.Contains(body, "\n\tw.Grant("+name) {
			body = strings.NewReplacer("\n\t"+name+" := ", "\n\t", "\n\t"+name+", _ := ", "\n\t").Replace(body) // Go refuses a variable that is not used
		}
	}
	return "func reproduce(w *gametest.World) {" + body + "\n}"
}

func (r *run) worldSource(world int) string {
	if world == 0 {
		return "w"
	}
	return fmt.Sprintf("w.Named(%q)", r.world.cluster.worlds[world].config.Name)
}

func variable(player int) string { return strings.ToLower(playerNames[player]) }

func argsSource(args json.RawMessage) string {
	if string(args) == "null" {
		return "nil"
	}
	return fmt.Sprintf("json.RawMessage(%#q)", []byte(args))
}

func durationSource(d time.Duration) string {
	switch {
	case d%time.Hour == 0:
		return fmt.Sprintf("%d * time.Hour", d/time.Hour)
	case d%time.Second == 0:
		return fmt.Sprintf("%d * time.Second", d/time.Second)
	}
	return fmt.Sprintf("%d * time.Millisecond", d/time.Millisecond)
}
