package server_test

import (
	"errors"
	"maps"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/server"
)

func TestStrongerSourcesWin(t *testing.T) {
	t.Setenv("WORLD_CONFIG", writeFile(t, "world.toml", "tick_rate = 10\nspeed = 1000\nview-radius = 1e3\nspawn = [5, -6, 7]\n"))
	t.Setenv("WORLD_TICK_RATE", "25")
	t.Setenv("WORLD_SPEED", "2000\r") // from an environment file saved on Windows
	t.Setenv("WORLD_VIEW_RADIUS", "")
	world := with(server.Default("view-radius", "7"), server.Default("spawn-spread", "0"), server.Default("auth", "open")).serve(t, "--tick-rate=40")
	alice := join(t, world.play, "Alice")
	if s := alice.Session(); s.TickRate != 40 || s.Speed != 2000 || s.ViewRadius != 1000 || alice.Me().Position.String() != "5,-6,7" {
		t.Errorf("got %+v at %v", s.Rules, alice.Me().Position)
	}
}

func TestFilesSavedOnWindows(t *testing.T) {
	t.Parallel()
	const text = "auth = 'open'\r\n# Zoë's world\r\nworld = \"Zoë\"\r\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, little, big} {
		worlds, _ := get(t, 200, with().serve(t, config(t, saved), "--auth=open").play+"/worlds")
		holds(t, worlds, `"name":"Zoë"`)
	}
}

func TestBadFlags(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	inUse := t.TempDir()
	with().serve(t, "--data="+inUse, "--auth=open")
	for flags, cause := range map[string]string{
		"--tick-rat=5":                        "--tick-rate",
		"--tick-rate=0":                       "--tick-rate: cannot use \"0\": expected a whole number from 1 to 1000",
		"--tick-rate=1001":                    "from 1 to 1000",
		"--speed=1000000000001":               "--speed",
		"--max-connections=-1":                "--max-connections",
		"--grace=60":                          "with a unit",
		"--grace=-1s":                         "from 0s",
		"--save-every=0s":                     "--save-every",
		"--auth=maybe":                        "one of password, open, jwt",
		"--no-signup=perhaps":                 "true or false",
		"--spawn=1,2":                         "three coordinates",
		"--data=":                             "--data",
		"--record --auth=open":                "--record: expected a value",
		"--listen=7780":                       "host:port",
		"--trusted-proxies=proxy.example":     "10.0.0.0/8",
		"--allowed-origins=game.example":      "https://game.example",
		"--allowed-origins=https://a.test/b":  "no path",
		"--advertise=game.example":            "https://",
		"--database=world.db":                 "--data",
		"--world=a/b":                         "--world",
		"--tls-cert=cert.pem":                 "--tls-key",
		"--tls-cert=no.pem --tls-key=no.key":  "no.pem",
		"--auth=jwt":                          "secret or a JWKS URL",
		"--tick-rate=1 --login-timeout=1s":    "--login-timeout",
		"--tick-rate=1 --save-timeout=1s":     "--save-timeout",
		"--tick-rate=1 --shutdown-timeout=1s": "--shutdown-timeout",
		"--admin-listen=:0":                   "--admin-token",
		"--listen=" + busy.Addr().String():    "--listen " + busy.Addr().String() + ": address already in use",
		"--data=" + inUse:                     "in use by another process",
		"--config=absent.toml":                "absent.toml: no such file",
	} {
		with().refuses(t, strings.Fields(flags), cause)
	}
	t.Setenv("WORLD_GRACE", "soon")
	with().refuses(t, nil, `WORLD_GRACE: cannot use "soon"`)
}

func TestFailedStartTouchesNoData(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	with().refuses(t, []string{"--data=" + data, "--admin-listen=:0"}, "--admin-token")
	if _, err := os.Stat(data); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the data folder was made: %v", err)
	}
}

func TestBadFiles(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{
		"tick_rat = 10":                  "tick_rat: no such setting; did you mean tick_rate?",
		"tickRate = 10":                  "did you mean tick_rate?",
		"colour = 1":                     "colour: no such setting",
		"grace = 60":                     `grace: cannot use "60": expected a duration with a unit`,
		"\n\ngrace = 60s":                "line 3",
		"auth = open":                    "needs quotes",
		"tick_rate = 20.5":               "a whole number",
		"tick_rate = [20]":               "not a list",
		"tick_rate = 10\ntick-rate = 10": "twice",
		"listen = 7780":                  "in quotes", // though a flag overrides it
		"config = 'other.toml'":          "cannot name another",
		"[server]\ntick_rate = 10":       "the only table is [game]",
		`data = "C:\games\world"`:        "single quotes",
		`data = "C:\Users\me"`:           "single quotes",
		`data = "C:\temp\new"`:           "single quotes", // which is valid TOML
	} {
		with().refuses(t, []string{config(t, text)}, "world.toml", cause)
	}
	with().refuses(t, []string{config(t, "[game]\ntick_rate = 10")}, "game.tick_rate", "above [game]")
}

func TestSecretsAreNeverPrinted(t *testing.T) {
	const secret = "hunterTwo"
	t.Setenv("WORLD_JWT_SECRET", secret)
	printed, err := with(server.Default("admin-token", secret)).command(t, "serve", "--help")
	must(t, err)
	for _, flag := range []string{
		"--auth=jwt",
		"--admin-token=é" + secret,
		"--database=mysql://me:" + secret + "@localhost",
		"--database=postgres://me:" + secret + "@localhost:port",
		config(t, "admin_token = "+secret),
		config(t, "jwt-secret = "+secret+" "+secret),
		config(t, `admin_token = "\t`+secret+`\u0000"`),
	} {
		printed += with().refuses(t, []string{flag})
	}
	if strings.Contains(printed, secret) {
		t.Errorf("the secret is in %s", printed)
	}
}

func TestGameDefaults(t *testing.T) {
	t.Parallel()
	help, err := with(server.Default("tick_rate", "30"), server.Default("data", "${saves}")).command(t, "serve", "--help")
	must(t, err)
	holds(t, help, "--tick-rate=30", "--data=${saves}", "--grace=60s", "WORLD_TICK_RATE")
	with(server.Default("tick-rate", "0")).refuses(t, nil, `server.Default("tick-rate")`, "from 1 to 1000")
	with(server.Default("colour", "red")).refuses(t, nil, `server.Default("colour")`, "no such setting")

	closed := with(server.Default("no-signup", "true"), server.Default("auth", "open"))
	info, _ := get(t, 200, closed.serve(t).play+"/info")
	holds(t, info, `{"auth":"open","signup":false}`)
	info, _ = get(t, 200, closed.serve(t, config(t, "no_signup = false")).play+"/info")
	holds(t, info, `"signup":true`)
}

func TestGameSettings(t *testing.T) {
	t.Parallel()
	type wave struct {
		After time.Duration
		Size  uint8
	}
	type rules struct {
		MaxMonsters int
		Greeting    string `toml:"motd"`
		Chance      float64
		Boss        *wave
		Waves       []wave
		Prices      map[string]int
		Opens       time.Time
	}
	defaults := func() rules {
		return rules{Greeting: "hello", Boss: &wave{time.Hour, 1}, Waves: []wave{{time.Second, 9}}, Prices: map[string]int{"axe": 1}}
	}
	shared, got := defaults(), rules{}
	arena := program{install: func(g *game.Game) { got = game.Settings(g, shared) }}
	arena.serve(t, "--auth=open", config(t, `
		[game]
		max_monsters = 3
		chance = 1
		boss.size = 2
		prices = { "long sword" = 5 }
		opens = 2030-01-02T03:04:05Z
		[[game.waves]]
		after = "1m"`))
	want := rules{3, "hello", 1, &wave{time.Hour, 2}, []wave{{After: time.Minute}}, map[string]int{"long sword": 5}, time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(shared, defaults()) {
		t.Errorf("got %+v, want %+v; the defaults are now %+v", got, want, shared)
	}
	for text, cause := range map[string]string{
		"monsters = 3":                      "game.monsters: no such setting; there are max_monsters, motd,",
		"max_monsters = 'many'":             "game.max_monsters: incompatible types",
		"max_monsters = 1\nMaxMonsters = 2": "twice",
		"boss = 5":                          "game.boss: expected a table",
		"boss.size = 256":                   "game.boss.size: 256 is out of range",
		"waves = [{ after = 5 }]":           "game.waves[0].after: cannot use 5: expected a duration with a unit",
		"waves = [{ later = '5s' }]":        "game.waves[0].later",
	} {
		arena.refuses(t, []string{config(t, "[game]\n"+text)}, cause)
	}
}

func TestGameSettingsOfTheDocs(t *testing.T) {
	t.Parallel()
	var got Rules
	program{install: func(g *game.Game) { got = game.Settings(g, Rules{}) }}.serve(t, "--auth=open", "--config=testdata/game.toml")
	if got != (Rules{50, 2 * time.Second}) {
		t.Errorf("got %+v", got)
	}

	w := gametest.New(t, install, gametest.Settings(got))
	w.Run(2 * time.Minute)
	testkit.Equal(t, len(maps.Collect(game.All[Monster](w.Tick()))), 50, "the monsters")
}
