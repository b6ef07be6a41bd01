package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/systems"
)

// Summary describes a replay in which every tick matched.
type Summary struct {
	Ticks    int
	LastTick uint64
	CutShort bool // the recording ends before its world did
}

func (s Summary) String() string {
	text := fmt.Sprintf("All %d ticks match, up to tick %d.", s.Ticks, s.LastTick)
	if s.CutShort {
		text += " The recording stops there, before any shutdown."
	}
	return text
}

// Replay runs a recording again, with no network, store or job, and fails at the first tick that differs.
func Replay(recording io.Reader, build func(world, gameSettings string) (*sim.Registry, error), log *slog.Logger) (summary Summary, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Debug("panic in the engine", "stack", string(debug.Stack()))
			err = fmt.Errorf("the recording is damaged after tick %d, or ends in a fault of the engine: %v", summary.LastTick, cause)
		}
	}()
	summary.CutShort = true
	decoder := json.NewDecoder(recording)
	var head header
	if err := decoder.Decode(&head); err != nil || head.Format != format {
		return summary, errors.New("this is not a recording that this version can read")
	}
	// The world sizes its history by these, and running out of memory is no panic that could be recovered.
	if s := head.Start.Settings; s.TickRate < 1 || s.TickRate > 1000 || s.MaxRewind > time.Minute {
		return summary, fmt.Errorf("the recording's settings are damaged: no server has %d ticks a second and rewinds %v", s.TickRate, s.MaxRewind)
	}
	game, err := build(head.Start.Stored.Name, head.GameSettings)
	if err != nil {
		return summary, err
	}
	w, err := sim.New(game, head.Start, sim.Options{Log: log, Digest: true})
	if err != nil {
		return summary, err
	}
	for {
		var l line
		switch err := decoder.Decode(&l); {
		case err == io.EOF || err == io.ErrUnexpectedEOF:
			return summary, nil
		case err != nil:
			return summary, fmt.Errorf("the recording is damaged after tick %d: %w", w.Tick, err)
		case l.Inbox != nil:
			summary.CutShort = !systems.Step(w, l.Inbox).Finished
		default:
			if parts := differing(l.Digest, w.TakeDigest()); parts != nil {
				return summary, fmt.Errorf("tick %d differs in %s: either this is not the code that was recorded, "+
					"or it depends on map order, the clock, or state outside the world", w.Tick, strings.Join(parts, ", "))
			}
			summary.Ticks, summary.LastTick = summary.Ticks+1, w.Tick
		}
	}
}

func differing(recorded, replayed map[string]uint64) (parts []string) {
	all := maps.Clone(replayed)
	maps.Copy(all, recorded)
	for _, part := range slices.Sorted(maps.Keys(all)) {
		if recorded[part] != replayed[part] {
			parts = append(parts, part)
		}
	}
	return parts
}
