package admin_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

const smithyGame = "./internal/net/admin/testdata/smithy"

// smithy is a world in which Alice has forged a sword, logged out, come back and given it to Bob. Both are online.
type smithy struct {
	*testkit.Server
	alice, bob *client.Client
	sword      int64
	version    string // the route of her save with the sword
}

func startSmithy(t *testing.T, reason string, flags ...string) (s smithy) {
	s.Server = testkit.New(t, testkit.Build(t, smithyGame), append(flags, "--save-every=50ms", "--save-gap=0s", "--stale-after=1h")...).Start()
	s.alice, s.bob = join(t, s.Server, "Alice"), join(t, s.Server, "Bob")
	must(t, s.alice.Command("forge", map[string]any{"Reason": reason}).Result(t.Context(), &s.sword))
	must(t, s.alice.Logout(t.Context()))
	s.version = fmt.Sprint("/players/Alice/history/", versions(t, s.Server, "Alice")[0].ID)
	s.alice = join(t, s.Server, "Alice")
	must(t, s.alice.Command("give", map[string]any{"To": s.bob.Me().ID}).Wait(t.Context()))
	s.awaitHolder(t, "Bob")
	return s
}

func (s smithy) awaitHolder(t *testing.T, label string) {
	t.Helper()
	testkit.Eventually(t, "the sword to reach "+label, func() bool {
		return strings.Contains(expect(t, s.Server, 200, fmt.Sprint("GET /items/", s.sword), ""), `"holder":{"label":"`+label+`"`)
	})
}

func TestTheLedgersRoutes(t *testing.T) {
	t.Parallel()
	s := startSmithy(t, `=1+1;@A1,"é"`)
	expect(t, s.Server, 200, "GET /players/bob/movements", "",
		fmt.Sprintf(`"rule":"command/give","kind":"sword","serial":%d,"count":1,"from":{"label":"Alice","player":1,"name":"Alice"},"to":{"label":"Bob"`, s.sword),
		`"count":100,"to":{"label":"Bob","player":2,"name":"Bob"},"reason":"default","world":"main"`)
	expect(t, s.Server, 200, fmt.Sprint("GET /items/", s.sword), "", "command/forge", "command/give")
	expect(t, s.Server, 200, "GET /items/5", "", `{"holders":[],"movements":[]}`)
	expect(t, s.Server, 200, "GET /goods?kind=gold", "", `"kinds":["gold","sword"]`, `"reason":"default","minted":"200","burned":"0"`)
	expect(t, s.Server, 200, "GET /goods?kind=gold&until=2001-03-01&days=2", "", `"since":"2001-02-28"`, `"kinds":[]`, `"totals":[]`)
	expect(t, s.Server, 200, "GET /goods?format=csv", "", "day,kind,reason,minted,burned\n", `,gold,"'=1+1;'@A1,""é""",0,30`)
	expect(t, s.Server, 200, "GET /players/Alice/movements?format=csv", "", `,command/forge,gold,0,30,Alice,,"'=1+1;'@A1,""é""",main`)
	for _, bad := range []string{"/items/0", "/items/x", "/items/5?before=x", "/goods?days=367", "/goods?until=now", "/goods?format=xls", "/goods?kind=%00"} {
		expect(t, s.Server, 400, "GET "+bad, "")
	}
	if s.bob.Command("cheat", nil).Wait(t.Context()) == nil {
		t.Error("gold came from nowhere")
	}
	testkit.Eventually(t, "the metric", func() bool {
		return strings.Contains(expect(t, s.Server, 200, "GET /metrics", ""), `world_unbalanced_total{source="command/cheat"} 1`)
	})
	expect(t, s.Server, 200, "DELETE /players/Bob", "")
	expect(t, s.Server, 200, "GET /metrics", "", `world_goods_minted_total{kind="gold",reason="default"} 200`, `world_goods_burned_total{kind="gold",reason="deleted"} 100`)
	expect(t, s.Server, 200, fmt.Sprint("GET /items/", s.sword), "", `"holders":[]`, "player 2, who has no account")
}

func TestNoLetterRestoreOrRepairMakesAnItemTwice(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		s := startSmithy(t, "forge")
		refuseDuplicates(t, s, s.Server)
	})
	t.Run("postgres", func(t *testing.T) {
		database := "--database=" + testkit.Postgres(t)
		refuseDuplicates(t, startSmithy(t, "forge", database), testkit.New(t, testkit.Build(t, smithyGame), database, "--world=west").Start())
	})
}

// holding is a save with some swords.
func holding(swords ...int64) string {
	return `{"position":["0","0","0"],"components":{"bag":{"version":1,"data":{"swords":` + strings.ReplaceAll(fmt.Sprint(swords), " ", ",") + `}}}}`
}

func refuseDuplicates(t *testing.T, s smithy, operated *testkit.Server) {
	item := fmt.Sprintf(`\"sword\" with the serial %d`, s.sword)
	expect(t, operated, 200, "GET "+s.version+"/goods", "", fmt.Sprintf(`"creates":[{"kind":"sword","serial":%d,"count":1}],"destroys":[]`, s.sword), "as Bob holds it now")
	expect(t, operated, 409, "POST "+s.version+"/restore", `{"kick":true}`, item, "as Bob holds it now")
	expect(t, operated, 409, "POST /players/Alice/letters/parcel", fmt.Sprintf(`{"swords":[%d]}`, s.sword), item, "as Bob holds it now")
	expect(t, operated, 409, "POST /letters/parcel", fmt.Sprintf(`{"swords":[%d]}`, s.sword+1), "are for the game to mint")
	expect(t, operated, 409, "POST /letters/parcel", `{"swords":[5,5]}`, "more than once")
	must(t, s.alice.Logout(t.Context())) // so she was not kicked for nothing
	expect(t, operated, 409, "PUT /players/Alice/save", strings.Replace(holding(s.sword), "swords", "blades", 1), item, "as Bob holds it now")

	must(t, s.bob.Command("mail", map[string]any{"To": 1}).Wait(t.Context()))
	s.awaitHolder(t, "a letter to Alice")
	must(t, s.bob.Logout(t.Context()))
	expect(t, operated, 409, "PUT /players/Bob/save", holding(s.sword), item, "as a letter to Alice holds it now")
	expect(t, operated, 200, "DELETE /letters/1", "")
	expect(t, operated, 409, "PUT /players/Bob/save", holding(s.sword, s.sword), item, "more than once")

	// Nobody has it now, so one of two rivals gets it.
	var rivals sync.WaitGroup
	var statuses [2]int
	rivals.Go(func() { statuses[0], _ = s.Admin("PUT", "/players/Bob/save", holding(s.sword)) })
	rivals.Go(func() { statuses[1], _ = operated.Admin("POST", s.version+"/restore", "") })
	if rivals.Wait(); statuses != [2]int{200, 409} && statuses != [2]int{409, 200} {
		t.Errorf("the statuses are %v", statuses)
	}
	expect(t, operated, 200, "GET /goods?kind=sword", "", `"reason":"operator","minted":"1","burned":"1"`)

	// A shop may try again under its key, but cannot sell one item twice.
	for _, order := range []struct {
		key    string
		status int
	}{{"first", 200}, {"first", 200}, {"second", 409}} {
		request, _ := http.NewRequest("POST", operated.AdminProxy()+"/letters/parcel", strings.NewReader(`{"swords":[5]}`))
		request.Header.Set("Idempotency-Key", order.key)
		answer, err := http.DefaultClient.Do(request)
		must(t, err)
		if answer.Body.Close(); answer.StatusCode != order.status {
			t.Errorf("the order %v got %d", order, answer.StatusCode)
		}
	}
	expect(t, operated, 200, "GET /goods?kind=sword", "", `"reason":"outside","minted":"1"`)

	// Nor can a route of the game's own.
	expect(t, operated, 200, "POST /shop/third", "")
	expect(t, operated, 200, "POST /shop/third", "")
	expect(t, operated, 409, "POST /shop/fourth", "", "serial 6 would exist twice")
}

func TestItemsFromBeforeGoodsWereDeclaredAreNotMadeTwiceAndCheckFindsCopies(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testkit.Build(t, smithyGame), "--save-gap=0s")
	s.Env = []string{"SMITHY_UNDECLARED=1"}
	s.Start()
	for name, save := range map[string]string{"Alice": holding(1), "Bob": holding(1, 2), "Carol": holding(3)} {
		expect(t, s, 201, "POST /players", `{"name":"`+name+`","password":"long enough"}`)
		expect(t, s, 200, "PUT /players/"+name+"/save", save)
	}
	expect(t, s, 200, "POST /players/Bob/letters/parcel", `{"gold":5,"swords":[4]}`)
	expect(t, s, 200, "PUT /players/Carol/save", holding())
	expect(t, s, 200, "PUT /players/Bob/save", holding(1, 2, 3))
	s.Stop()
	s.Env = nil
	s.Start()

	report, err := exec.Command(s.Binary, "check", "--data="+s.Data).Output()
	must(t, err)
	holds(t, string(report), "goods     sword: 5\ntwice     sword with the serial 1, 2 times: ", `"Alice"`, `"Bob"`, "goods     gold: ")

	restore := fmt.Sprintf("POST /players/Carol/history/%d/restore", versions(t, s, "Carol")[0].ID)
	expect(t, s, 409, restore, "", "serial 3 would exist twice, as Bob holds it now")
	expect(t, s, 409, "PUT /players/Carol/save", holding(4), "as a letter to Bob holds it now")
	expect(t, s, 200, "PUT /players/Alice/save", holding(1, 9)) // she keeps her copy
	expect(t, s, 200, "DELETE /players/Bob", "")
	expect(t, s, 200, restore, "")
}

// slowWorld has a sword in every save but an empty one, and writes a repair only when it is told to.
type slowWorld struct {
	stillWorld
	write   chan struct{}
	repairs *atomic.Int32
}

func (w slowWorld) Ask(ctx context.Context, r port.Request) (port.Answer, error) {
	switch {
	case r.Repair.DryRun && len(r.Repair.Save) == 0:
		return port.Answer{Result: []byte(`[]`)}, nil
	case r.Repair.DryRun:
		return port.Answer{Result: []byte(`[{"kind":"sword","serial":7,"count":1}]`)}, nil
	}
	w.repairs.Add(1)
	select {
	case <-w.write:
		return port.Answer{}, nil
	case <-ctx.Done():
		return port.Answer{}, ctx.Err()
	}
}

func TestAnItemStaysReservedForARepairWhoseRequestTimedOut(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		c, world := still(t), slowWorld{write: make(chan struct{}), repairs: new(atomic.Int32)}
		c.World, c.Unbooked = world, func() ([]store.Holding, error) { return nil, nil }
		_, err := c.Store.Accounts.Create(t.Context(), account.New{Name: "Bob"})
		must(t, err)
		routes := admin.Handler(c)
		holds(t, send(routes, "PUT /players/Alice/save", holding(7)).Body.String(), "may yet apply it")
		holds(t, send(routes, "PUT /players/Bob/save", holding(7)).Body.String(), "nothing was done")
		if world.repairs.Load() != 1 {
			t.Error("the world was given both repairs")
		}
		close(world.write)
		holds(t, send(routes, "PUT /players/Bob/save", holding(7)).Body.String(), `"ok":true`)
		synctest.Wait()
	})
}

func TestARepairWaitsForWhatADeletedPlayerDidWithAnItem(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		c, world := still(t), slowWorld{write: make(chan struct{}), repairs: new(atomic.Int32)}
		c.World, c.Unbooked = world, func() ([]store.Holding, error) { return nil, nil }
		close(world.write)
		_, err := c.Store.Begin(t.Context(), store.World{Name: "main", Lease: time.Hour})
		must(t, err)
		holder := func(name string) port.Holder {
			a, err := c.Store.Accounts.Create(t.Context(), account.New{Name: name})
			must(t, err)
			_, err = c.Store.Load(t.Context(), port.Load{Player: a.ID})
			must(t, err)
			return port.Holder{Place: port.OnEntity, Entity: a.ID}
		}
		bob, carol := holder("Bob"), holder("Carol")
		sword := port.Amount{Good: port.Good{Kind: "sword", Serial: 7}, Count: 1}
		must(t, c.Store.Commit(t.Context(), &port.Checkpoint{Number: 1, Movements: []port.Movement{{Amount: sword, To: bob}}}))
		_, err = c.Store.Accounts.Change(t.Context(), account.Delete(bob.Entity, 0))
		must(t, err)

		routes := admin.Handler(c)
		holds(t, send(routes, "PUT /players/Alice/save", holding(7)).Body.String(), "nothing was done")
		must(t, c.Store.Commit(t.Context(), &port.Checkpoint{Number: 2, Released: []ecs.Entity{bob.Entity}, Movements: []port.Movement{{Amount: sword, From: bob, To: carol}}}))
		holds(t, send(routes, "PUT /players/Alice/save", holding(7)).Body.String(), "as Carol holds it now")
		synctest.Wait()
	})
}

// longLedger has so many movements of each player, and fails to read those from an id down.
type longLedger struct {
	store.Ledger
	length, failsAt int64
}

func (l longLedger) OfPlayer(_ context.Context, _ ecs.Entity, before int64, most int) (found []store.Movement, _ error) {
	for id := cmp.Or(before, l.length+1) - 1; id > 0 && len(found) < most; id-- {
		if found = append(found, store.Movement{ID: id}); id == l.failsAt {
			return nil, errors.New("the store is down")
		}
	}
	return found, nil
}

func TestAFileOfMovementsIsWholeOrFails(t *testing.T) {
	for _, failsAt := range []int64{0, 5} {
		c := still(t)
		c.Store.Ledger = longLedger{length: 10_500, failsAt: failsAt}
		server := httptest.NewServer(admin.Handler(c))
		defer server.Close()
		request, _ := http.NewRequest("GET", server.URL+"/players/Alice/movements?format=csv", nil)
		request.Header.Set("Authorization", "Bearer "+adminToken)
		answer, err := server.Client().Do(request)
		must(t, err)
		defer answer.Body.Close()
		file, err := io.ReadAll(answer.Body)
		if rows := bytes.Count(file, []byte("\n")) - 1; (err != nil) != (failsAt != 0) || err == nil && rows != 10_500 {
			t.Errorf("with a failure at %d, it has %d rows and the error %v", failsAt, rows, err)
		}
	}
}

func TestPlayersTextMakesFewLabels(t *testing.T) {
	c := still(t)
	for i := range 1000 {
		amount := port.Amount{Good: port.Good{Kind: fmt.Sprint(i % 300)}, Count: 1}
		c.Metrics.Booked([]port.Movement{{Amount: amount, To: port.Holder{Place: port.OnEntity}, Reason: fmt.Sprint(i)}})
	}
	metrics := send(admin.Handler(c), "GET /metrics", "").Body.String()
	if count := strings.Count(metrics, "world_goods_minted_total{"); count != 401 {
		t.Errorf("there are %d series", count)
	}
	holds(t, metrics, `world_goods_minted_total{kind="(other)",reason="(other)"} 300`)
}

// pastLedger has a month of totals.
type pastLedger struct{ store.Ledger }

func (pastLedger) Kinds(context.Context, store.Day, store.Day) ([]string, error) {
	return []string{"gold"}, nil
}

func (pastLedger) Totals(_ context.Context, kind string, since, until store.Day) (totals []store.Total, _ error) {
	for day := since; day <= until; day++ {
		n := int64(day - since)
		totals = append(totals,
			store.Total{Day: day, Kind: kind, Reason: "quest", Minted: ecs.Int(40_000 + 1000*n)},
			store.Total{Day: day, Kind: kind, Reason: "loot", Minted: ecs.Int(9000 + n%7*3000)},
			store.Total{Day: day, Kind: kind, Reason: "repairs", Burned: ecs.Int(30_000)})
	}
	return totals, nil
}

func TestDashboardOfGoods(t *testing.T) {
	t.Parallel()
	s := startSmithy(t, "<img src=x>")
	past := still(t)
	past.Store.Ledger = pastLedger{}
	month := httptest.NewServer(admin.Handler(past))
	defer month.Close()
	testkit.RunBrowser(t, testkit.Script{
		File: "goods.test.js",
		Env:  map[string]string{"SMITHY": s.AdminProxy(), "SWORD": fmt.Sprint(s.sword), "MONTH": month.URL, "TOKEN": adminToken},
		Actions: map[string]func(){
			"descend": func() {
				carol := join(t, s.Server, "Carol")
				must(t, carol.Command("descend", nil).Wait(t.Context()))
				must(t, carol.Logout(t.Context()))
				must(t, s.bob.Command("descend", nil).Wait(t.Context()))
				expect(t, s.Server, 201, "POST /players", `{"name":"Hoarder","password":"long enough"}`)
				expect(t, s.Server, 200, "PUT /players/Hoarder/save", `{"position":["0","0","0"],"components":{"bag":{"version":1,"data":{"gold":9007199254740993}},
					"diary":{"version":1,"data":{"<img src=x>":[`+strings.Repeat(`{"day":"<img src=x>"},`, 149)+`"last"]}}}}`)
			},
			"loseSword": func() {
				expect(t, s.Server, 200, "DELETE /players/Bob", "")
				must(t, s.alice.Command("forge", map[string]any{"Reason": "forge"}).Wait(t.Context()))
				must(t, s.alice.Logout(t.Context()))
			},
		},
	})
}
