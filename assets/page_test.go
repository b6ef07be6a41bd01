package assets_test

import (
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // for testkit.Postgres

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestThePageLeadsFromOneWorldToAnother(t *testing.T) {
	t.Parallel()
	database := "--database=" + testkit.Postgres(t)
	east, west := testkit.Start(t, database, "--world=east"), testkit.Start(t, database, "--world=west")
	testkit.RunBrowser(t, testkit.Script{
		File: "test/worlds.test.js",
		Env:  map[string]string{"EAST": "http://" + east.Addr, "WEST": "http://" + west.Addr},
	})
}

func TestThePageOnTheFerry(t *testing.T) {
	t.Parallel()
	worlds := testkit.StartFerry(t)
	testkit.RunBrowser(t, testkit.Script{
		File: "test/ferry-page.test.js", Env: map[string]string{"PAGE": "http://" + worlds.Main.Addr, "URL": worlds.Main.URL()}, Actions: worlds.Actions(),
	})
}

func TestThePageInChromium(t *testing.T) {
	t.Parallel()
	server := testkit.Start(t, "--auth=password", "--save-every=1h", "--spawn="+far+",-"+far+",0", "--spawn-spread=0")
	open := testkit.Start(t, "--spawn-spread=0")
	proxy := testkit.NewProxy(t, server.Addr)
	testkit.RunBrowser(t, testkit.Script{
		File: "test/page.test.js",
		Env:  map[string]string{"PAGE": "http://" + server.Addr, "ADMIN": server.AdminProxy(), "OPEN_PAGE": "http://" + open.Addr, "PROXY_PAGE": "http://" + proxy.Addr},
		Actions: map[string]func(){
			"stop": func() { server.Stop() }, "start": func() { server.Start() }, "crash": func() { server.Kill().Start() },
			"stall": func() { proxy.Stall(true) }, "unstall": func() { proxy.Stall(false) },
		},
	})
}

func TestAccountsOnThePage(t *testing.T) {
	t.Parallel()
	const secret = "a secret of thirty-two bytes, or more"
	server := startRecorded(t, "--auth=password", "--guests", "--rename")
	byToken := testkit.Start(t, "--auth=jwt", "--jwt-secret="+secret, "--rename")
	testkit.RunBrowser(t, testkit.Script{File: "test/account-page.test.js", Env: map[string]string{
		"PAGE": "http://" + server.Addr, "ADMIN": server.AdminProxy(), "JWT_PAGE": "http://" + byToken.Addr, "JWT_SECRET": secret,
	}})
}

func TestMishapsOnThePage(t *testing.T) {
	t.Parallel()
	server := startRecorded(t, "--auth=password", "--guests", "--rename", "--login-rate=0")
	testkit.RunBrowser(t, testkit.Script{
		File:    "test/mishaps-page.test.js",
		Env:     map[string]string{"PAGE": "http://" + server.Addr, "ADMIN": server.AdminProxy()},
		Actions: map[string]func(){"freeze": func() { server.Signal(syscall.SIGSTOP) }, "thaw": func() { server.Signal(syscall.SIGCONT) }},
	})
}

func TestThePageInTheQueue(t *testing.T) {
	t.Parallel()
	server, open := testkit.Start(t, "--max-players=1", "--auth=password"), testkit.Start(t, "--max-players=1", "--guests")
	testkit.RunBrowser(t, testkit.Script{
		File: "test/queue-page.test.js",
		Env:  map[string]string{"PAGE": "http://" + server.Addr, "OPEN_PAGE": "http://" + open.Addr},
	})
}
