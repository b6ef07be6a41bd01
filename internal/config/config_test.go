package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

// declared returns the settings that these flags give. Each is written name=value.
func declared(t *testing.T, flags ...string) *Settings {
	t.Helper()
	s, err := New(nil)
	testkit.Must(t, err)
	for _, flag := range flags {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		setting, err := s.Find(name)
		testkit.Must(t, err)
		testkit.Must(t, setting.Set(Flag, value))
	}
	testkit.Must(t, s.Load(s.All()))
	testkit.Must(t, s.Check())
	return s
}

func TestDefaultsAreTheCores(t *testing.T) {
	if s := declared(t); s.Core() != port.DefaultSettings() {
		t.Errorf("the flags' defaults are %+v, and the core's %+v", s.Core(), port.DefaultSettings())
	}
}

func TestEverySettingOfTheCoreCanBeChanged(t *testing.T) {
	s := declared(t, strings.Fields(`--tick-rate=30 --duplicate-login=REJECT --login-timeout=2s --heartbeat-timeout=3s
		--stale-after=4s --grace=0s --save-every=5s --view-radius=6 --max-visible=7 --max-visible-players=5 --spawn=-8,9,10 --spawn-spread=11 --history-every=1m
		--speed=12 --flying=true --max-rewind=15ms --cooldown-wait=16ms --save-gap=1s --resume-rate=15 --guest-rate=17 --login-rate=13 --message-rate=14 --max-players=18`)...)
	changed, defaults := reflect.ValueOf(s.Core()), reflect.ValueOf(port.DefaultSettings())
	for field, value := range changed.Fields() {
		if value.Equal(defaults.FieldByIndex(field.Index)) {
			t.Errorf("no flag changed %s", field.Name)
		}
	}
}

func TestExampleFileShowsEverySettingAndItsDefault(t *testing.T) {
	example := regexp.MustCompile(`(?m)^#(\w)`).ReplaceAllString(testkit.Read(t, "../../deploy/world.toml"), "$1")
	path := filepath.Join(t.TempDir(), "world.toml")
	if err := os.WriteFile(path, []byte(example), 0o600); err != nil {
		t.Fatal(err)
	}
	defaults := declared(t).All()
	flags := declared(t, "--config="+path).All()
	for i, flag := range flags[1:] { // all but --config
		if !strings.Contains(example, "\n"+strings.ReplaceAll(flag.Name, "-", "_")+" = ") {
			t.Errorf("the example lacks %s", flag.Name)
		} else if want := defaults[i+1].value; (flag.Default != "" || flag.IsSwitch()) && !flag.value.Equal(want) {
			t.Errorf("the example's %s is %v, and its default %v", flag.Name, flag.value, want)
		}
	}
}

func TestThePageOfLimitsGivesTheRealDefaults(t *testing.T) {
	limits, rows := testkit.Read(t, "../../docs/reference/limits.md"), 0
	for _, flag := range declared(t).All() {
		rows += strings.Count(limits, "\n| `--"+flag.Name+"` | `"+flag.Default+"` |")
	}
	if all := strings.Count(limits, "\n| `--"); rows == 0 || rows != all {
		t.Errorf("of %d rows, %d name a setting with its default", all, rows)
	}
}
