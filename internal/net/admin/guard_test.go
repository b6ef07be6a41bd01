package admin_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

var privateRoutes = []string{
	"GET /status", "GET /status/Alice", "GET /overview", "GET /metrics", "GET /debug/pprof/", "GET /debug/pprof/heap",
	"POST /players", "GET /players/Alice", "DELETE /players/Alice", "PUT /players/Alice/save", "POST /commands/announce",
	"POST /players/Alice/kick", "POST /players/Alice/ban", "POST /players/Alice/unban", "POST /players/Alice/password",
}

var (
	openOnLoopback = []string{"GET /status", "GET /status/Alice", "GET /metrics"}
	noToken        = []string{"Authorization", ""}
)

func TestThisMachineNeedsTheTokenForAllButStatusAndMetrics(t *testing.T) {
	config := still(t)
	config.Access.Local = true
	routes := admin.Handler(config)
	for _, request := range append(privateRoutes, "GET /letters", "GET /audit", "POST /status") {
		if got := send(routes, request, "", noToken...); !slices.Contains(openOnLoopback, request) {
			if holds(t, got.Body.String(), "admin.token"); got.Code != 401 {
				t.Errorf("%s with no token: status %d", request, got.Code)
			}
		}
	}
}

func TestALinkGivesTheTokenOnceWithinAnHour(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		config := still(t)
		expect := func(routes http.Handler, code string, want bool) {
			t.Helper()
			got := send(routes, "POST /sign-in", "", "Authorization", "Bearer "+strings.TrimPrefix(code, "#")).Body.String()
			if strings.Contains(got, adminToken) != want {
				t.Errorf("the code %q got %s", code, got)
			}
		}
		with := func(link *admin.Link) http.Handler {
			config.Access.Link, config.Metrics = link, admin.NewMetrics(time.Second)
			return admin.Handler(config)
		}
		expect(with(nil), "", false)
		link, late := admin.NewLink(), admin.NewLink()
		time.Sleep(59 * time.Minute)
		expect(with(link), late.Fragment(), false)
		expect(with(link), link.Fragment(), true)
		expect(with(link), link.Fragment(), false)
		time.Sleep(2 * time.Minute)
		expect(with(late), late.Fragment(), false)
	})
}

func TestGuards(t *testing.T) {
	config := still(t)
	for _, try := range []struct {
		local  bool
		header []string
		want   int
	}{
		{true, nil, 200},
		{true, []string{"Host", "LocalHost:9000"}, 200},
		{true, []string{"Host", "[::1]:7781"}, 200},
		{true, []string{"Origin", "http://127.0.0.1:7781", "Sec-Fetch-Site", "same-origin"}, 200},
		{true, []string{"Host", "other.example"}, 403},
		{true, []string{"Host", "localhost.other.example", "Sec-Fetch-Site", "same-origin"}, 403},
		{true, []string{"X-Forwarded-For", "192.0.2.1"}, 403},
		{true, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 403},
		{true, []string{"Sec-Fetch-Site", "same-site"}, 403}, // such as the game's own page, on the next port
		{true, []string{"Origin", "http://127.0.0.1:7780"}, 403},
		{true, []string{"Origin", "null"}, 403},
		{false, []string{"Authorization", "bearer sesame", "Host", "ops.example", "X-Forwarded-For", "192.0.2.1"}, 200},
		{true, []string{"Authorization", "Bearer sesame", "Host", "ops.example"}, 200},
		{false, nil, 401},
		{false, []string{"Authorization", "Bearer "}, 401},
		{false, []string{"Authorization", "Bearer sesame2"}, 401},
		{false, []string{"Authorization", "Basic sesame"}, 401},
		{false, []string{"Authorization", "Bearer sesame", "Sec-Fetch-Site", "cross-site"}, 403},
	} {
		config.Access, config.Metrics = admin.Access{Token: "sesame", Local: try.local}, admin.NewMetrics(50*time.Millisecond)
		routes, requests := admin.Handler(config), privateRoutes
		if try.want == 200 {
			requests = slices.Clone(openOnLoopback)
			if slices.Contains(try.header, "Authorization") {
				requests = append(requests, "POST /players/Alice/unban")
			}
		}
		for _, request := range requests {
			if got := send(routes, request, "", append(noToken, try.header...)...).Code; got != try.want {
				t.Errorf("%s with %+v: status %d", request, try, got)
			}
		}
	}
}

func TestPageOpensFromALinkWithNoTokenButNotInAFrame(t *testing.T) {
	config := still(t)
	config.Access.Token = "sesame"
	routes := admin.Handler(config)
	page := send(routes, "GET /", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
	holds(t, page.Body.String(), "Admin token")
	holds(t, page.Header().Get("Content-Security-Policy"), "default-src 'self'", "frame-ancestors 'none'")
	if got := send(routes, "GET /", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "iframe").Code; got != 403 {
		t.Errorf("a frame got status %d", got)
	}
	if got := send(routes, "GET /debug/pprof/cmdline", "", "Authorization", "Bearer sesame").Code; got != 404 {
		t.Errorf("the command line, which may hold secrets, got status %d", got)
	}
}

func TestNoPasswordIsTakenInTheClear(t *testing.T) {
	routes := admin.Handler(still(t))
	fromAfar := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = "203.0.113.9:50000"
		routes.ServeHTTP(w, r)
	})
	for request, want := range map[string]int{"POST /players": 403, "POST /players/Alice/password": 403, "GET /players/Alice": 200} {
		if got := send(fromAfar, request, `{"password":"long enough"}`); got.Code != want {
			t.Errorf("%s: got %d %s", request, got.Code, got.Body)
		}
	}
}

func TestBadBodiesChangeNothing(t *testing.T) {
	config := still(t)
	routes := admin.Handler(config)
	for _, try := range []struct {
		request, body string
		want          int
		cause         string
	}{
		{"POST /players/Alice/ban", `reason=spam`, 400, "not JSON"},
		{"POST /players/Alice/ban", `{"reason":"a"}{}`, 400, "not JSON"},
		{"POST /players/Alice/ban", "{\"reason\":\"caf\xe9\"}", 400, "UTF-8"},
		{"POST /players/Alice/ban", `{"raeson":"spam"}`, 400, "raeson"},
		{"POST /players/Alice/ban", `{"reason":5}`, 400, "reason must be a string"},
		{"PUT /maintenance", `{"drain":"yes"}`, 400, "drain must be true or false"},
		{"POST /players/Alice/kick", `["spam"]`, 400, "object"},
		{"POST /players/Alice/kick", `{"reason":"` + strings.Repeat("x", 201) + `"}`, 400, "200"},
		{"POST /players/Alice/password", `{"password":"short"}`, 400, "8"},
		{"POST /players/Alice/password", ``, 400, "8"},
		{"POST /players", `{"name":" ","password":"long enough"}`, 400, "empty"},
		{"POST /players", "\ufeff" + `{"name":"ALICE","password":"long enough"}`, 409, "another account"},
		{"PUT /players/Alice/save", ``, 400, "must be a save"},
		{"PUT /players/Alice/save", strings.Repeat("[", 100_000), 400, "not JSON"},
		{"PUT /players/Alice/save", strings.Repeat(" ", 4<<20+1), 413, "at most"},
		{"POST /players/%00/kick", ``, 404, "no such account"},
	} {
		if got := send(routes, try.request, try.body); got.Code != try.want || !strings.Contains(got.Body.String(), try.cause) {
			t.Errorf("%s with %.40q: got %d %s", try.request, try.body, got.Code, got.Body)
		}
	}
	if alice, err := config.Store.Accounts.ByName(t.Context(), "Alice"); err != nil || alice.Banned || alice.Generation != 1 {
		t.Errorf("Alice is now %+v, %v", alice, err)
	}
}

func TestNoSuccessIsClaimedWhenTheWorldOrTheStoreFails(t *testing.T) {
	config := still(t)
	routes := admin.Handler(config)
	if got := send(routes, "POST /players/Alice/ban", ""); got.Code != 503 || !strings.Contains(got.Body.String(), "is stored, but") {
		t.Errorf("with no answer from the world, got %d %s", got.Code, got.Body)
	}
	config.Store.Close()
	for request, want := range map[string]int{"GET /players/Alice": 503, "POST /players/Alice/unban": 503, "GET /status/Alice": 200} {
		if got := send(routes, request, "").Code; got != want {
			t.Errorf("with no store, %s got status %d", request, got)
		}
	}
}
