package assets_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

const far = "1267650600228229401496703205376" // 2^100

func TestSDKAgainstAServer(t *testing.T) {
	t.Parallel()
	server := testkit.Start(t, "--spawn="+far+",-"+far+",0", "--heartbeat-timeout=5s", "--stale-after=3s", "--login-rate=0", "--flying")
	strict := testkit.Start(t, "--auth=password", "--duplicate-login=reject")
	proxy := testkit.NewProxy(t, server.Addr)
	testkit.RunNode(t, testkit.Script{
		File: "test/sdk.test.js",
		Env:  map[string]string{"DIRECT": server.URL(), "PROXY": proxy.URL(), "STRICT": strict.URL(), "ADMIN": server.AdminProxy()},
		Actions: map[string]func(){
			"cut":        proxy.Cut,
			"black-hole": proxy.BlackHole,
			"refuse":     func() { proxy.Refuse(true); proxy.Cut() },
			"accept":     func() { proxy.Refuse(false) },
			"restart":    func() { server.Stop().Start() },
		},
	})
}

func TestSDKTiming(t *testing.T) {
	t.Parallel()
	testkit.RunNode(t, testkit.Script{File: "test/timing.test.js"})
}

func TestSDKFindsItsWorld(t *testing.T) {
	t.Parallel()
	testkit.RunNode(t, testkit.Script{File: "test/route.test.js"})
}

func TestSDKMotion(t *testing.T) {
	t.Parallel()
	testkit.RunNode(t, testkit.Script{File: "test/motion.test.js"})
}

func TestSDKDecodesVersion2(t *testing.T) {
	t.Parallel()
	os.ReadFile(testkit.VectorsFile()) // so that go test's cache notices an edit
	testkit.RunNode(t, testkit.Script{File: "test/v2.test.js"})
}

func TestSDKInstallsWithItsTypes(t *testing.T) {
	t.Parallel()
	testkit.NeedNodeModules(t)
	npm, node, project := testkit.Need(t, "npm"), testkit.Need(t, "node"), t.TempDir()
	run(t, "sdk", npm, "pack", "--pack-destination", project)
	tarballs, _ := filepath.Glob(filepath.Join(project, "*.tgz"))
	write(t, filepath.Join(project, "package.json"), `{"type": "module"}`)
	run(t, project, npm, append([]string{"install", "--offline", "--no-audit"}, tarballs...)...)

	write(t, filepath.Join(project, "use.ts"), `
		import { Client, offset, type Entity, type Reply } from 'tickworld';
		const client = new Client({ url: 'ws://127.0.0.1:1/ws', WebSocket: class {} });
		client.on('change', (entity: Entity, change) => change.moved && entity.position.x + 1n);
		const reply: Reply = await client.command('say', { text: 'hi' });
		if (reply.code !== 'offline' || offset({ x: 1n, y: 0n, z: 0n }, { x: 3n, y: 0n, z: 0n }).x !== 2) throw new Error('wrong');
		// @ts-expect-error A position is not made of numbers.
		client.on('spawn', (entity) => entity.position.x + 1);`)
	tsc := filepath.Join(testkit.Root(), "node_modules", "typescript", "bin", "tsc")
	run(t, project, node, tsc, "--strict", "--module", "nodenext", "--target", "es2022", "--lib", "es2022", "use.ts")
	run(t, project, node, "use.js")
}

func TestTheExampleScript(t *testing.T) {
	t.Parallel()
	testkit.NeedNodeModules(t)
	node, server := testkit.Need(t, "node"), testkit.Start(t, "--auth=password")
	output := run(t, testkit.Root(), node, "--experimental-websocket", "examples/script/greeter.js", server.URL())
	if want := "Alice: Hello! I see 0 of you."; !strings.Contains(output, want) {
		t.Errorf("the script printed %q, not %q", output, want)
	}
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(testkit.UnlessHung(t), program, args...)
	command.Dir = dir
	return testkit.Run(t, command)
}

var write = testkit.Write
