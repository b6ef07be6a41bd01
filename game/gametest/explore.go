package gametest

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/net/protocol"
)

// Explore plays a game at random, to find the rules that are wrong. Three players send its commands and queries with
// arguments made from their types: zero, negative and huge numbers, their own and others' ids, and values from their
// views, events and replies. They walk, wait, drop, log out and return, and the world crashes and restarts,
// as does any that [Setup] starts with [World.Beside]. Carol is granted whatever role a command of hers requires.
//
// It fails on all that fails a test of a [World], such as a panic, unbalanced books or a broken [Invariant], and prints
// the shortest such run that it can find as Go code. Otherwise it logs the commands that never succeeded.
//
// No job does its real work: each fails, as after [World.FailJobs], unless [Setup] gives it a [Stub].
// The options are those of [New], with [Steps], [Except] and [Values]. The same options give the same runs, and [Seed] gives others.
func Explore(t testing.TB, install func(*game.Game), options ...Option) {
	t.Helper()
	x := &explorer{t: t, install: install, options: options, outcomes: outcomes{}, warnings: warnings{known: map[string]bool{}}}
	var random *rand.Rand
	worked := recipes{}
	for steps := 0; ; {
		r := x.begin(x.outcomes)
		if r.failure != "" {
			t.Errorf("%s", r.failure)
			return
		}
		random = cmp.Or(random, rand.New(rand.NewPCG(r.world.config.Seed, 0)))
		limit := cmp.Or(r.world.exploring.steps, defaultSteps)
		r.playRandomly(random, min(20+random.IntN(1+random.IntN(400)), limit-steps), worked)
		if r.finish(); r.failure != "" {
			t.Errorf("%s", x.explain(r, steps+len(r.actions)))
			return
		}
		if steps += len(r.actions); steps >= limit {
			t.Logf("%s", x.summary(r.commands, steps))
			return
		}
	}
}

const defaultSteps = 10_000

// exploreOptions is the options that only [Explore] reads.
type exploreOptions struct {
	steps  int
	except []string
	values []any
}

// Steps is about how many things happen in all of [Explore]: commands, walks, crashes and so on. The default is 10,000.
func Steps(steps int) Option { return Option{func(w *World) { w.exploring.steps = max(steps, 1) }} }

// Except keeps [Explore] from sending some commands or queries.
func Except(commands ...string) Option {
	return Option{func(w *World) { w.exploring.except = append(w.exploring.except, commands...) }}
}

// Values gives [Explore] values to use in arguments, as if each player had seen them: the names in a shop that
// only the page knows, say. Of a struct, a slice or a map it also uses the parts.
func Values(values ...any) Option {
	return Option{func(w *World) { w.exploring.values = append(w.exploring.values, values...) }}
}

// explorer is one call of [Explore].
type explorer struct {
	t        testing.TB
	install  func(*game.Game)
	options  []Option
	outcomes outcomes
	warnings warnings
}

// outcomes counts the replies to each command, by their code and message. Success has neither.
type outcomes map[string]map[string]int

func (o outcomes) add(command string, reply protocol.Reply) {
	if o[command] == nil {
		o[command] = map[string]int{}
	}
	if reply.OK {
		o[command][""]++
	} else {
		o[command][fmt.Sprintf("%s: %.100s", reply.Code, reply.Message)]++
	}
}

// summary says what a passing exploration has not covered.
func (x *explorer) summary(commands []string, steps int) string {
	var never []string
	for _, command := range commands {
		switch replies := x.outcomes[command]; {
		case len(replies) == 0:
			never = append(never, fmt.Sprintf("\t%s was never sent", command))
		case replies[""] == 0:
			usual := slices.MaxFunc(slices.Sorted(maps.Keys(replies)), func(a, b string) int { return replies[a] - replies[b] })
			never = append(never, fmt.Sprintf("\t%s, most often with %s", command, usual))
		}
	}
	lines := []string{fmt.Sprintf("Explore found nothing wrong in %d steps, in which %d of %d commands succeeded.", steps, len(commands)-len(never), len(commands))}
	if never != nil {
		lines = append(append(lines, "These never succeeded, so are not covered; Setup, Values or more Steps may help:"), never...)
	}
	if x.warnings.lines != nil {
		lines = append(append(lines, "The log said:"), x.warnings.lines...)
	}
	return strings.Join(lines, "\n")
}

// explain describes a run that failed.
func (x *explorer) explain(r *run, steps int) string {
	shortest, repeats := x.shrink(r)
	advice := "To repeat it, give this function a world from gametest.New, with the arguments that Explore had:"
	if !repeats {
		advice = "The same run then ended otherwise, so the game depends on something outside its world, such as a global or a map's order. The run was:"
	}
	return fmt.Sprintf("%s\n\nExplore found that after %d steps. %s\n\n%s", strings.TrimSpace(shortest.failure), steps, advice, shortest.source())
}
