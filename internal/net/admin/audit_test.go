package admin_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

// trail returns entries as "action detail by actor: reason", oldest first.
func trail(t *testing.T, s *testkit.Server, path string) (lines string) {
	t.Helper()
	var page struct{ Entries []store.AuditEntry }
	must(t, json.Unmarshal([]byte(expect(t, s, 200, "GET "+path, "")), &page))
	for _, e := range page.Entries {
		lines = strings.Join(strings.Fields(fmt.Sprintf("%s %s by %s: %s", e.Action, e.Detail, e.By, e.Reason)), " ") + "\n" + lines
	}
	return lines
}

func TestEveryChangeOfAnOperatorsIsInTheTrailAndNoSecret(t *testing.T) {
	t.Parallel()
	binary := testkit.Build(t, "./internal/test/e2e/testdata/testgame")
	t.Run("sqlite", func(t *testing.T) { changeEverything(t, testkit.New(t, binary).Start()) })
	t.Run("postgres", func(t *testing.T) {
		changeEverything(t, testkit.New(t, binary, "--database="+testkit.Postgres(t)).Start())
	})
}

func changeEverything(t *testing.T, s *testkit.Server) {
	want := ""
	for _, c := range []struct {
		status               int
		request, body, entry string
	}{
		{201, "POST /players", `{"name":"Alice","password":"hush hush"}`, "create by operator:"},
		{200, "POST /players/Alice/password?by=Zo%C3%AB&reason=forgot", `{"password":"hush again"}`, "password by operator Zoë: forgot"},
		{200, "POST /players/Alice/ban", `{"reason":"spam"}`, "ban by operator: spam"},
		{200, "POST /players/Alice/unban", `{"reason":"sorry"}`, "unban by operator: sorry"},
		{200, "PUT /players/Alice/roles/mod", "", "roles +mod by operator:"},
		{200, "POST /players/Alice/rename", `{"name":"ALICE","reason":"louder"}`, "rename was Alice by operator: louder"},
		{200, "PUT /players/Alice/save", `null`, "repair by operator:"},
		{400, "PUT /players/Alice/save", `[]`, ""},
		{400, "POST /players/Alice/kick?by=a%0Ab", "", ""},
		{200, "POST /players/Alice/letters/parcel", `{"coins":5,"note":"hush"}`, "post-letter parcel by operator:"},
		{200, "PUT /letters/1/to", `{"world":"main"}`, `readdress-letter letter 1 to the world "main" by operator:`},
		{200, "DELETE /letters/2", "", "delete-letter letter 2 by operator:"},
		{400, "POST /commands/save", `["hush"]`, "command save (failed: bad_args) by operator:"},
		{200, "POST /commands/save", "", "command save by operator:"},
		{200, "DELETE /players/Alice?reason=asked", "", "delete by operator: asked"},
	} {
		if expect(t, s, c.status, c.request, c.body); c.entry != "" {
			want += c.entry + "\n"
		}
	}
	if got := trail(t, s.Kill().Start(), "/audit"); got != want {
		t.Errorf("the trail is\n%swant\n%s", got, want)
	}
	if all := expect(t, s, 200, "GET /audit?player=1", "", `"name":"Alice"`, `"from":"127.0.0.1"`, `"world":"main"`); strings.Contains(all, "command") {
		t.Errorf("a player's trail has the world's entries: %s", all)
	}
}

func TestTheTrailComesInPages(t *testing.T) {
	t.Parallel()
	c := still(t)
	for range 100 {
		_, err := c.Store.Accounts.Change(t.Context(), account.Ban(port.Ban{Player: 1, Lift: true}))
		must(t, err)
	}
	routes := admin.Handler(c)
	holds(t, send(routes, "GET /players/Alice/audit", "").Body.String(), `[{"id":101,`, `"next":2}`)
	if last := send(routes, "GET /players/Alice/audit?before=2", "").Body.String(); !strings.Contains(last, "create") || strings.Contains(last, "next") {
		t.Errorf("the last page is %s", last)
	}
}

func TestAPlayersOwnChangesAreInTheTrail(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, "--auth=password", "--guests", "--rename")
	player, err := connect(t, s, client.Options{Guest: true})
	must(t, err)
	guestName, proof := player.Me().Name, client.Proof{Password: password}
	must(t, player.Claim(t.Context(), "Alice", "hush hush"))
	must(t, player.ChangePassword(t.Context(), "hush hush", password))
	must(t, player.Rename(t.Context(), "Alicia", proof))
	must(t, player.LogoutEverywhere(t.Context(), proof))
	ending(t, player)
	must(t, join(t, s, "Alicia").DeleteAccount(t.Context(), proof))
	want := "create|claim was " + guestName + "|password|rename was Alice|logout-all|delete|"
	if got := trail(t, s, "/audit?player=1"); got != strings.ReplaceAll(want, "|", " by player:\n") {
		t.Errorf("the trail is\n%s", got)
	}
}
