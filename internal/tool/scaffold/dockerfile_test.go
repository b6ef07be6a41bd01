//go:build linux

package scaffold_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/internal/tool/scaffold"
)

// This takes the Dockerfile's steps by hand, as far as they can be taken without Docker.
func TestTheDockerfileBuildsAndRunsAPlainCheckout(t *testing.T) {
	t.Parallel()
	git, written := testkit.Need(t, "git"), in(t, t.TempDir())
	must(t, scaffold.Run(t.Context(), []string{written.dir, "--engine", testkit.Root()}, io.Discard))
	game := in(t, t.TempDir())
	written.run(git, "init")
	written.run(git, "add", "--all")
	written.run(git, "checkout-index", "--all", "--prefix="+game.dir+"/")
	must(t, os.RemoveAll(written.dir))

	dockerfile := strings.ReplaceAll(game.read("Dockerfile"), "\\\n", "")
	instruction := func(name string) string {
		return regexp.MustCompile(`(?m)^` + name + `(.*)`).FindStringSubmatch(dockerfile)[1]
	}
	mentions(t, game.read("go.mod"), "\ngo "+strings.TrimSuffix(instruction("FROM golang:"), " AS build")+".")
	mentions(t, game.read(".dockerignore"), "/data/")
	for _, unwanted := range []string{"\nVOLUME", "WORLD_LISTEN", filepath.Clean(testkit.Root())} {
		if strings.Contains(dockerfile+game.read("go.mod")+game.read("tsconfig.json"), unwanted) {
			t.Errorf("the game's files mention %q", unwanted)
		}
	}

	image, err := os.MkdirTemp("", "tickworld-image") // no other user can reach into t.TempDir
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(image) })
	must(t, os.Chmod(image, 0o755))
	// These three options would each have Go compile every dependency again, so the build with them is only planned.
	mentions(t, in(t, game.dir, "GOFLAGS=").run("sh", "-c", strings.Replace(instruction("RUN "), "go build", "go build -n", 1)), "\npackagefile time/tzdata=")
	inImage := strings.NewReplacer(" /game", " "+image+"/game", "=/data", "="+image+"/data",
		"CGO_ENABLED=0", "", "-tags timetzdata", "", "-trimpath", "'"+quickLink+"'")
	game.run("sh", "-c", inImage.Replace(instruction("RUN ")))

	var entrypoint, command []string
	must(t, json.Unmarshal([]byte(inImage.Replace(instruction("ENTRYPOINT "))), &entrypoint))
	must(t, json.Unmarshal([]byte(instruction("CMD ")), &command))
	server := testkit.New(t, entrypoint[0], "--require-volume=false") // whose flags override the address
	server.Command, server.Data = append(entrypoint[1:], command...), image+"/data"
	server.Env = strings.Fields(inImage.Replace(instruction("ENV ")))
	must(t, os.Mkdir(server.Data, 0o700)) // as a host mounts it
	acceptsALogin(t, server.Start(), "Coins")
	testkit.Eventually(t, "a backup", func() bool { return strings.Contains(server.Log(), `"msg":"backed up"`) })
	if status := testkit.Read(t, fmt.Sprintf("/proc/%d/status", server.PID())); strings.Contains(status, "Uid:\t0\t") {
		t.Error("the game runs as root")
	}
	server.Stop() // so the signal reaches the game
}
