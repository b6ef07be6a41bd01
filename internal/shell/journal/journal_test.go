package journal_test

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/internal/shell/journal"
	"github.com/tickworld/tickworld/systems"
)

var quiet = slog.New(slog.DiscardHandler)

// luck is neither saved nor sent, and has no exported field, yet a replay must compare it.
type luck struct{ rolls map[uint64]int }

// dice is a game that rolls with the given function from its tenth tick on.
func dice(roll func(*game.Tick) int) func(string, string) (*sim.Registry, error) {
	return func(string, string) (*sim.Registry, error) {
		return sim.Build(func(r *sim.Registry) {
			g := (*game.Game)(r)
			game.Component[luck](g, "luck")
			g.OnJoin(func(t *game.Tick, player ecs.Entity) { game.Set(t, player, luck{map[uint64]int{}}) })
			g.System(game.Simulate, "roll", func(t *game.Tick) {
				for player := range t.Players() {
					if t.Number() >= 10 {
						game.Edit[luck](t, player).rolls[t.Number()] = roll(t)
					}
				}
			})
		}, func(any) error { return nil })
	}
}

func fair(t *game.Tick) int { return t.Rand().Int() }

// record plays thirty ticks, in which a player logs in and walks.
func record(t testing.TB, build func(string, string) (*sim.Registry, error)) []byte {
	path := filepath.Join(t.TempDir(), "run")
	file, err := journal.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	start := port.Start{Settings: port.DefaultSettings(), Seed: 7}
	registry, _ := build("", "")
	w, _ := sim.New(registry, start, sim.Options{Log: quiet, Digest: true})
	recorder := journal.Record(file, start, "", quiet)
	says := func(text string) port.NetEvent {
		return port.NetEvent{Conn: 1, Kind: port.Received, Message: wire.Decode([]byte(text))}
	}
	inboxes := make([]port.Inbox, 30)
	inboxes[0].Net = []port.NetEvent{{Conn: 1, Kind: port.Opened}, says(`{"type":"login","name":"Alice","password":"hunter2-password","jwt":"hunter2-jwt"}`)}
	inboxes[1].AuthResults = []port.AuthResult{{Conn: 1, Player: 1, Name: "Alice", Token: "1.hunter2-token"}}
	inboxes[2].Loads = []port.Loaded{{ID: 1}}
	inboxes[3].Net = []port.NetEvent{says(`{"type":"move","dir":[0.1,0.7,0]}`), says(`{"type":"resume","token":"1.hunter2"}`), says(`{"password":"hunter2`)}
	for i := range inboxes {
		recorder.Inbox(&inboxes[i])
		systems.Step(w, &inboxes[i])
		recorder.Digest(w.TakeDigest())
	}
	recorder.Close()
	recording, _ := os.ReadFile(path)
	return recording
}

func TestARecordingReplaysAndHoldsNoSecret(t *testing.T) {
	recording := record(t, dice(fair))
	if summary, err := journal.Replay(bytes.NewReader(recording), dice(fair), quiet); err != nil || summary.Ticks != 30 {
		t.Errorf("got %v and %v", summary, err)
	}
	if bytes.Contains(recording, []byte("hunter2")) || !bytes.Contains(recording, []byte("Alice")) {
		t.Errorf("the recording is:\n%s", recording)
	}
}

func TestAReplayNamesTheTickAndComponentThatDependOnMapOrder(t *testing.T) {
	sides := map[int]bool{}
	for side := range 1000 {
		sides[side] = true
	}
	loaded := dice(func(*game.Tick) (roll int) {
		for range 8 { // so that two runs cannot agree by chance
			for side := range sides {
				roll = roll*31 + side
			}
		}
		return roll
	})
	_, err := journal.Replay(bytes.NewReader(record(t, loaded)), loaded, quiet)
	if err == nil || !strings.HasPrefix(err.Error(), "tick 10 differs in component luck:") {
		t.Errorf("got %v", err)
	}
}

func TestARecordingCutAnywhereReplaysAsFarAsItGoes(t *testing.T) {
	recording := record(t, dice(fair))
	for size := bytes.IndexByte(recording, '\n'); size < len(recording); size += 37 {
		lines := bytes.Count(recording[:size+1], []byte("\n"))
		if summary, err := journal.Replay(bytes.NewReader(recording[:size]), dice(fair), quiet); err != nil || summary.Ticks != (lines-1)/2 {
			t.Fatalf("%d bytes, %d whole lines: got %v and %v", size, lines, summary, err)
		}
	}
}

func TestAnEarlierRecordingIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	os.WriteFile(path, []byte("the crash"), 0o600)
	file, err := journal.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	kept, _ := filepath.Glob(path + ".*")
	if len(kept) != 1 {
		t.Fatalf("kept %v", kept)
	}
	if text, _ := os.ReadFile(kept[0]); string(text) != "the crash" {
		t.Errorf("kept %q", text)
	}
}

func TestSettingsThatNoServerTakesAreRefusedBeforeMemoryIsSizedByThem(t *testing.T) {
	recording := record(t, dice(fair))
	for _, setting := range []string{`"TickRate":`, `"MaxRewind":`} {
		damaged := bytes.Replace(recording, []byte(setting), []byte(setting+"600000000"), 1)
		if _, err := journal.Replay(bytes.NewReader(damaged), dice(fair), quiet); err == nil || !strings.Contains(err.Error(), "settings are damaged") {
			t.Errorf("with a huge %s got %v", setting, err)
		}
	}
}

// However a recording is damaged, a replay ends in a summary or an error, and never in a panic.
func FuzzReplay(f *testing.F) {
	f.Add(record(f, dice(fair))[:2000])
	f.Add([]byte("not a recording"))
	f.Fuzz(func(t *testing.T, recording []byte) {
		if summary, err := journal.Replay(bytes.NewReader(recording), dice(fair), quiet); err == nil && summary.Ticks > bytes.Count(recording, []byte("{")) {
			t.Fatalf("got %v", summary)
		}
	})
}
