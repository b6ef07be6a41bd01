package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// longestSetUp bounds all of a run but its playing: the start, the logins and the last save.
const longestSetUp = 3 * time.Minute

var errNotPlayed = errors.New("the game was not really played")

// result is one run's figures, for each player and, but for memory, each second.
type result struct {
	subprotocol                       string
	cpu, memory, bytes, updates, disk float64
	serial                            float64 // percent of the CPU
}

// measure makes one run, on a new server with an empty world.
func measure(ctx context.Context, o options, l load, programs string) (result, error) {
	data, err := os.MkdirTemp(programs, "run")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(data)
	ctx, kill := context.WithTimeout(ctx, longestSetUp+o.WarmUp+2*o.Duration+o.Patience)
	defer kill()
	s, err := startServer(ctx, o, l, programs, data)
	if err != nil {
		return result{}, err
	}
	c := newCrowd(ctx, o, l, s.url)
	r, err := sample(s, c)
	if err == nil && o.Serial && l.isGame() { // afterwards, as a profile has a cost of its own
		r.serial, err = s.serialShare(ctx, o.Duration)
		err = cmp.Or(err, c.play(0))
	}
	c.leave()
	return r, errors.Join(err, s.stop())
}

func sample(s *server, c *crowd) (result, error) {
	empty, err := s.usage()
	if err != nil {
		return result{}, err
	}
	if err := cmp.Or(c.enter(), c.play(c.WarmUp)); err != nil {
		return result{}, err
	}

	c.resetTally()
	began := time.Now()
	before, err := s.usage()
	if err := cmp.Or(err, c.play(c.Duration)); err != nil {
		return result{}, err
	}
	for doubt := c.doubt(time.Since(began)); doubt != ""; doubt = c.doubt(time.Since(began)) {
		if time.Since(began) > c.Duration+c.Patience {
			return result{}, fmt.Errorf("%w: %s", errNotPlayed, doubt)
		}
		if err := c.play(100 * time.Millisecond); err != nil {
			return result{}, err
		}
	}
	after, err := s.usage()
	updates, bytes, _ := c.received()
	players := float64(c.Players)
	playerSeconds := players * time.Since(began).Seconds()
	return result{
		subprotocol: c.agreed(),
		cpu:         (after.cpu - before.cpu) / playerSeconds,
		memory:      (after.resident - empty.resident) / players,
		bytes:       float64(bytes) / playerSeconds,
		updates:     float64(updates) / playerSeconds,
		disk:        (after.disk - before.disk) / playerSeconds,
	}, cmp.Or(err, c.play(0))
}
