package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

// host is a folder that stands for a machine on which a world is deployed.
type host struct {
	world
	root, game string
	variables  []string
}

// deploy starts the first edition, in which Alice has given Bob 10 coins.
func deploy(t *testing.T, flags ...string) *host {
	t.Parallel()
	testkit.Need(t, "curl")
	h := &host{root: t.TempDir()}
	h.world = prepare(t, append(flags, "--config="+h.root+"/etc/world/world.toml")...)
	h.game, h.Binary, h.Data = h.Binary, h.root+"/usr/local/bin/world", h.root+"/var/lib/world"
	must(t, os.CopyFS(h.root+"/etc/world", os.DirFS(filepath.Join(testkit.Root(), "deploy"))))
	h.build("usr/local/bin/world", "first")
	h.Start()
	h.give(10)
	return h
}

func (h *host) build(path, edition string) {
	path = filepath.Join(h.root, path)
	must(h.t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A shell writes it: were it open here while another test forks, it could not be run.
	script := fmt.Sprintf("#!/bin/sh\nTESTGAME_EDITION=%s exec '%s' \"$@\"\n", edition, h.game)
	must(h.t, exec.Command("sh", "-c", `printf %s "$1" >"$2" && chmod +x "$2"`, "sh", script, path).Run())
}

func (h *host) give(coins int64) {
	alice, bob := h.join("Alice"), h.join("Bob")
	alice.give(bob.id, coins)
	alice.logout()
	bob.logout()
}

func (h *host) expect(edition string, aliceCoins int64) {
	h.t.Helper()
	installed, err := os.ReadFile(h.Binary)
	must(h.t, err)
	contains(h.t, "the installed build", string(installed), edition)
	alice := h.join("Alice")
	equal(h.t, "Alice's coins", alice.coins(), aliceCoins)
	alice.logout()
}

// blocks returns the code under a heading of a page of the manual.
func blocks(t *testing.T, page, heading string) (code []string) {
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", page))
	must(t, err)
	_, section, _ := strings.Cut(string(text), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1) {
		code = append(code, match[1])
	}
	return code
}

var (
	sudo     = regexp.MustCompile(`\bsudo (--preserve-env=\w+ )?(-u world )?`)
	absolute = regexp.MustCompile(` /`)
)

// walk runs a block of the runbook up to its first failure. It plays systemd's part itself.
func (h *host) walk(heading string, block int) (printed string, err error) {
	for line := range strings.Lines(blocks(h.t, "operations/runbook.md", heading)[block]) {
		switch line = sudo.ReplaceAllString(strings.TrimSpace(line), ""); line {
		case "systemctl stop world":
			h.Stop()
		case "systemctl start world":
			h.Start()
		case "systemctl restart world":
			h.Stop().Start()
		case "TOKEN=$(cat /var/lib/world/admin.token)":
			h.variables = append(h.variables, "TOKEN="+strings.TrimSpace(testkit.Read(h.t, h.root+"/var/lib/world/admin.token")))
		default:
			line = strings.NewReplacer("127.0.0.1:7780", h.Addr, "127.0.0.1:7781", h.AdminAddr).Replace(line)
			command := exec.CommandContext(patient(h.t), "sh", "-uc", strings.TrimSpace(absolute.ReplaceAllString(" "+line, ` "$$ROOT"/`)))
			command.Dir = h.root
			command.Env = append(command.Environ(), append(h.variables, "ROOT="+h.root, "no_proxy=127.0.0.1")...)
			output, err := command.CombinedOutput()
			if printed += string(output); err != nil {
				return printed, fmt.Errorf("%s: %w\n%s", line, err, output)
			}
		}
	}
	return printed, nil
}

func (h *host) follow(heading string, block int) string {
	h.t.Helper()
	printed, err := h.walk(heading, block)
	must(h.t, err)
	return printed
}

func TestRunbookRelease(t *testing.T) {
	h := deploy(t)
	online := connect(t, h.URL(), client.Options{Name: "Carol", Reconnect: soon})
	h.build("bin/world", "careless")
	_, err := h.walk("Release", 0)
	contains(t, "the failure", fmt.Sprint(err), `refused   component "level"`)
	h.expect("first", 90)

	h.build("bin/world", "migrating")
	contains(t, "the check", h.follow("Release", 0), "migrated  level, in players")
	h.expect("migrating", 90)
	testkit.Eventually(t, "Carol to resume", func() bool { return h.status("Carol").State != nil })
	online.await("her welcome", func(v client.View) bool { return v.Connected })
	equal(t, "her coins", online.coins(), 100)
}

func TestRunbookReleaseOnPostgres(t *testing.T) {
	testkit.Need(t, "pg_dump")
	database := testkit.Postgres(t)
	h := deploy(t, "--database="+database)
	address, err := pgconn.ParseConfig(database)
	must(t, err)
	h.variables = []string{
		"WORLD_DATABASE=" + database, "PGHOST=" + address.Host, fmt.Sprint("PGPORT=", address.Port),
		"PGDATABASE=" + address.Database, "PGUSER=" + address.User, "PGPASSWORD=" + address.Password,
	}
	h.build("bin/world", "careless")
	_, err = h.walk("Release", 1)
	contains(t, "the failure", fmt.Sprint(err), `refused   component "level"`)
	h.expect("first", 90)

	h.build("bin/world", "migrating")
	contains(t, "the check", h.follow("Release", 1), "migrated  level, in players")
	h.expect("migrating", 90)
	contains(t, "the dump", testkit.Read(t, h.root+"/before-release.dump"), "PGDMP")
}

func TestRunbookRollBack(t *testing.T) {
	h := deploy(t)
	h.build("bin/world", "harmless")
	h.follow("Release", 0)
	h.give(5)
	h.follow("Roll back", 0)
	h.expect("first", 85)

	h.build("bin/world", "migrating")
	h.follow("Release", 0)
	h.give(5)
	_, err := h.walk("Roll back", 0)
	contains(t, "the failure", fmt.Sprint(err), "saved as version 2")
	h.follow("Roll back", 1)
	h.expect("first", 85)
}

func TestRunbookRestoreOnePlayer(t *testing.T) {
	h := deploy(t)
	var versions []struct{ ID int64 }
	testkit.Eventually(t, "a version", func() bool {
		versions = testkit.Decode[struct{ Versions []struct{ ID int64 } }](t, h.operate("GET", "/players/Alice/history", "")).Versions
		return len(versions) > 0
	})
	alice, bob := h.join("Alice"), h.join("Bob")
	alice.give(bob.id, 90)
	h.save()
	h.variables = []string{fmt.Sprint("VERSION=", versions[0].ID)}
	contains(t, "the difference", h.follow("Restore one player", 0), "coins")
	h.expect("first", 90)
	equal(t, "the coins of Bob, who played on", bob.coins(), 200)
}

func TestRunbookRestoreTheWorld(t *testing.T) {
	h := deploy(t, "--backup-every=100ms", "--backup-keep=1000")
	token := h.join("Dave").Session().Token
	h.save()
	taken := func() []string {
		files, _ := filepath.Glob(h.Data + "/backups/world-*")
		return files
	}
	next := len(taken()) + 1 // one may have been under way
	testkit.Eventually(t, "a backup", func() bool { return len(taken()) > next })
	backup := filepath.Base(taken()[next])
	h.give(50)
	undone := h.join("Carol").id

	h.variables = []string{"BACKUP=" + backup}
	printed := h.follow("Restore the world", 0)
	contains(t, "the listing", printed, backup+"\n")
	contains(t, "the restore", printed, "is kept in")
	entry := testkit.Decode[struct{ Entries []struct{ Action, By string } }](t, h.operate("GET", "/audit", "")).Entries[0]
	contains(t, "the last entry of the trail", entry.Action+" by "+entry.By, "restore-world by operator")
	h.expect("first", 90)
	h.refused(client.Options{Token: token}, protocol.InvalidToken)
	equal(t, "whether a new player has a new id", h.join("Erin").id > undone, true)
}
