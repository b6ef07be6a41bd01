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
		--speed=12 --flying=true --max-rewind=15ms --cooldown-wait=16ms --save-gap=1s --resume-rate=15 --guest-rate=17 --login-rate=13 --message-rate=14`)...)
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

func TestDocsGiveEverySettingWithItsDefaultAndBounds(t *testing.T) {
	docs, limits := testkit.Read(t, "../../docs/reference/settings.md"), testkit.Read(t, "../../docs/reference/limits.md")
	flags := declared(t).All()
	for _, flag := range flags {
		row := "| `--" + flag.Name + "` |"
		if flag.Default != "" {
			row += " `" + flag.Default + "` |"
		}
		if strings.Contains(limits, "| `--"+flag.Name+"` |") && !strings.Contains(limits, row) {
			t.Errorf("limits.md has another default than %s", row)
		}
		if flag.Tag.Get("min") != "" {
			row += " " + flag.Tag.Get("min") + " to " + strings.Replace(flag.Tag.Get("max"), "1000000000000", "10^12", 1) + " |"
		}
		if !strings.Contains(docs, row) {
			t.Errorf("settings.md has no row that starts %s", row)
		}
	}
	if rows := strings.Count(docs, "\n| `--"); rows != len(flags) {
		t.Errorf("settings.md has %d rows for %d settings", rows, len(flags))
	}
}
