package gametest

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// playRandomly takes about so many random steps, and then has all that they saved loaded again.
//
// Each run leaves out some commands, and has its own rate of departures and crashes. If all had everything,
// what undoes a state, such as "cancel" or a crash, would keep the deeper states from ever being reached.
func (r *run) playRandomly(random *rand.Rand, steps int, worked recipes) {
	commands := slices.DeleteFunc(slices.Clone(r.commands), func(string) bool { return random.IntN(4) == 0 })
	if len(commands) == 0 {
		commands = r.commands
	}
	disruptions := pick(random, 0, 4, 10) // departures and crashes in a hundred steps
	r.joinAll()
	for len(r.actions) < steps && r.failure == "" {
		switch player, n := random.IntN(len(r.players)), random.IntN(100); {
		case n < disruptions:
			r.disrupt(random, player)
		case n >= 94:
			r.do(r.anyPause(random))
		case n >= 86 || len(commands) == 0:
			r.do(r.anyWalk(random, player))
		case r.players[player].connected() || random.IntN(4) == 0: // one who has left stays away for a while
			r.exchange(random, player, commands, disruptions, worked)
		}
	}
	for world := range r.world.cluster.worlds {
		r.do(action{verb: restart, world: world})
	}
	r.joinAll()
	r.do(action{verb: wait, length: 2 * time.Second})
}

// exchange has a player send a command. While those succeed, whoever they name answers with another,
// and at times only after the sender has left, with whatever it began unfinished.
func (r *run) exchange(random *rand.Rand, player int, commands []string, disruptions int, worked recipes) {
	const maxAnswers = 6
	for r.anyCommand(random, player, pick(random, commands...), worked) && random.IntN(4) > 0 {
		sender := player
		if player = r.addressee(sender); player == sender || random.IntN(100) >= 3*disruptions {
			continue
		}
		r.do(action{verb: pick(random, drop, logout), player: sender})
		for _, i := range random.Perm(len(commands))[:min(len(commands), maxAnswers)] {
			r.anyCommand(random, player, commands[i], worked)
		}
		r.do(action{verb: join, player: sender})
	}
}

// addressee returns who may answer a player's last command: another whom it named, or else that player.
func (r *run) addressee(sender int) int {
	for _, a := range slices.Backward(r.actions) {
		if a.args != nil {
			for player := range r.players {
				if player != sender && bytes.Contains(a.args, idText(placeholder(player))) {
					return player
				}
			}
			break
		}
	}
	return sender
}

func (r *run) joinAll() {
	for player := range r.players {
		r.do(action{verb: join, player: player})
	}
}

func (r *run) disrupt(random *rand.Rand, player int) {
	a := action{verb: pick(random, drop, drop, logout, logout, crash, restart), player: player}
	if worlds := len(r.world.cluster.worlds); worlds > 1 {
		a.world = random.IntN(worlds)
	}
	if r.do(a); (a.verb == crash || a.verb == restart) && random.IntN(2) == 0 {
		r.joinAll()
	}
}

func (r *run) anyPause(random *rand.Rand) action {
	switch n := random.IntN(100); {
	case n == 0: // long enough for the session of a player who dropped to end
		return action{verb: wait, length: min(r.world.config.Settings.Grace.Truncate(time.Second), 2*time.Minute) + time.Second}
	case n < 12:
		return action{verb: skip, length: pick(random, time.Hour, 25*time.Hour, 31*24*time.Hour)}
	}
	return action{verb: wait, length: pick(random, 100*time.Millisecond, 500*time.Millisecond, time.Second, 3*time.Second)}
}

// anyWalk mostly heads for something in view, since many commands ask for a short distance.
func (r *run) anyWalk(random *rand.Rand, player int) action {
	angle := 2 * math.Pi * random.Float64()
	way, seconds := ecs.Offset{X: math.Cos(angle), Y: math.Sin(angle)}, pick(random, 0, 0.5, 1, 2)
	if p := &r.players[player]; p.connected() && random.IntN(4) > 0 {
		if others := p.inView(); len(others) > 0 {
			target := others[random.IntN(1+random.IntN(len(others)))]
			if to := p.client.Entities[p.ID].Position.To(target.Position); !target.Nowhere && to.Length() > 0 && !math.IsInf(to.Length(), 0) {
				way, seconds = to.Unit(), min(to.Length()/float64(max(r.world.config.Settings.Speed, 1)), 4)
			}
		}
	}
	short := func(x float64) float64 { return float64(int(x*100)) / 100 } // to be read in the code that is printed
	return action{verb: walk, player: player, direction: ecs.Offset{X: short(way.X), Y: short(way.Y)}, length: time.Duration(seconds*20) * 50 * time.Millisecond}
}

// recipes is, for each command, the latest recipes with which it has succeeded.
type recipes map[string][]recipe

// anyCommand mostly starts from a recipe that has worked, so that it gets past a rule's checks with all but one argument.
func (r *run) anyCommand(random *rand.Rand, player int, command string, worked recipes) (succeeded bool) {
	const maxKept = 32
	a := action{verb: pick(random, try, try, try, try, try, send), player: player, command: command, recipe: recipe{seed: random.Uint64()}}
	known := worked[command]
	fresh := len(known) == 0 || random.IntN(3) == 0
	if !fresh {
		a.recipe = pick(random, known...)
	}
	if random.IntN(5) < 2 {
		a.recipe.mutation = random.Uint64()
	}
	if r.do(a); r.lastReply.Code == protocol.Cooldown && random.IntN(3) == 0 {
		r.waitOutCooldown(command)
		r.do(a)
	}
	if r.lastReply.OK && fresh {
		worked[command] = append(known[max(0, len(known)+1-maxKept):], a.recipe)
	}
	return r.lastReply.OK && r.failure == ""
}

func (r *run) waitOutCooldown(command string) {
	cooldown := r.rules().Commands[command].Cooldown
	if cooldown <= 3*time.Second {
		r.do(action{verb: wait, length: cooldown.Round(time.Millisecond)})
	} else {
		r.do(action{verb: skip, length: min(cooldown, 366*24*time.Hour).Truncate(time.Second)}) // which then runs three seconds more
	}
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }
