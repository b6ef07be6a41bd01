package recipes

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/gametest"
	"github.com/tickworld/tickworld/server"
)

func TestMailWaitsForAPlayerWhoIsAway(t *testing.T) {
	w := gametest.New(t, mail)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	bob.Logout()
	to := gametest.Result[ecs.Entity](w, alice.Do("find", "bob"))
	alice.Try("mail", mailing{to, 101})
	alice.Do("mail", mailing{to, 30})
	w.Restart()
	bob.Rejoin()
	if w.Run(3 * time.Second); gametest.Get[purse](w, bob.ID).Coins != 130 {
		t.Errorf("Bob has %v", gametest.Get[purse](w, bob.ID))
	}
}

func TestMailComesBackFromNobodyAndAfterThirtyDays(t *testing.T) {
	w := gametest.New(t, mail)
	alice, bob := w.Join("Alice"), w.Join("Bob")
	bob.Logout()
	alice.Do("mail", mailing{bob.ID, 30})
	alice.Do("mail", mailing{999, 5})
	for _, want := range []int{70, 100} {
		if w.Skip(20 * 24 * time.Hour); gametest.Get[purse](w, alice.ID).Coins != want {
			t.Errorf("Alice has %v, want %d", gametest.Get[purse](w, alice.ID), want)
		}
	}
}

func TestAGemWhoseSellerIsDeletedCanStillBeBought(t *testing.T) {
	w := gametest.New(t, func(g *game.Game) { mail(g); market(g) })
	alice, bob := w.Join("Alice"), w.Join("Bob")
	alice.Do("sell", 40)
	w.Delete(alice.ID)
	bob.Do("buy", 40)
	if w.Run(5 * time.Second); gametest.Get[gems](w, bob.ID).Count != 2 {
		t.Errorf("Bob has %v", gametest.Get[gems](w, bob.ID))
	}
}

func TestOneOfTwoBuyersInAnotherWorldGetsTheGem(t *testing.T) {
	main := gametest.New(t, func(g *game.Game) { mail(g); market(g) })
	east := main.Beside("east")
	alice, bob, carol := east.Join("Alice"), east.Join("Bob"), east.Join("Carol")
	alice.Do("sell", 40)
	bob.Do("buy", 40)
	carol.Do("buy", 40)
	east.Run(6 * time.Second)
	for p, want := range map[*gametest.Player][2]int{alice: {140, 0}, bob: {60, 2}, carol: {100, 1}} {
		if got := [2]int{gametest.Get[purse](east, p.ID).Coins, gametest.Get[gems](east, p.ID).Count}; got != want {
			t.Errorf("player %d has %v coins and gems, want %v", p.ID, got, want)
		}
	}
}

func TestACropRipensWhileTheServerIsDown(t *testing.T) {
	w := gametest.New(t, crops)
	w.Join("Alice").Do("sow", nil)
	w.Restart()
	for day, want := range []bool{false, true} {
		w.Skip(24 * time.Hour)
		if got := slices.Collect(maps.Values(maps.Collect(game.All[crop](w.Tick())))); !slices.Equal(got, []crop{{want}}) {
			t.Errorf("after day %d the crops are %v", day+1, got)
		}
	}
}

// serveShop runs a server with a shop, and returns its two addresses.
func serveShop(t *testing.T, secret string) (play, operate string) {
	banner, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		args := []string{"serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--admin-token=test", "--data=" + t.TempDir()}
		ended <- server.Run(t.Context(), args, stdout, io.Discard, mail, shop(secret))
		stdout.Close()
	}()
	t.Cleanup(func() { <-ended })
	if _, err := fmt.Fscanf(bufio.NewReader(banner), "Play at %s\nOperate at %s\n", &play, &operate); err != nil {
		t.Fatal(err)
	}
	return play, operate
}

func send(t *testing.T, method, url, secret, body string, want int) string {
	t.Helper()
	r, _ := http.NewRequest(method, url, strings.NewReader(body))
	r.Header.Set("Shop-Secret", secret)
	r.Header.Set("Authorization", "Bearer test")
	response, err := http.DefaultClient.Do(r)
	if err != nil || response.StatusCode != want {
		t.Fatalf("%s: %v, %v", url, response, err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func TestAShopWhoseSecretWasNotSetTakesNoOrder(t *testing.T) {
	t.Parallel()
	play, _ := serveShop(t, "")
	send(t, "POST", play+"shop", "", `{"ID":"1","Player":1,"Coins":5}`, http.StatusUnauthorized)
}

func TestAnOrderThatIsSentTwiceIsGrantedOnce(t *testing.T) {
	t.Parallel()
	play, operate := serveShop(t, "sesame")
	send(t, "POST", operate+"players", "", `{"name":"Alice","password":"long enough"}`, http.StatusCreated)
	send(t, "POST", play+"shop", "guess", `{"ID":"1","Player":1,"Coins":5}`, http.StatusUnauthorized)
	for range 2 {
		send(t, "POST", play+"shop", "sesame", `{"ID":"2","Player":1,"Coins":5}`, http.StatusOK)
	}
	if letters := send(t, "GET", operate+"letters", "", "", http.StatusOK); !strings.Contains(letters, `"waiting":1`) {
		t.Errorf("the letters are %s", letters)
	}
}
