package client_test

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

type seen struct {
	Entities  []protocol.Entity
	Resources map[string]json.RawMessage
}

func vectors(t *testing.T) (v struct {
	Sessions []struct {
		Name  string
		Ticks []struct {
			Frame  string
			Update protocol.Update
			View   seen
		}
	}
	Refusals []struct{ Name, After, Frame, Says string }
	Maps     []struct {
		Walls     json.RawMessage
		Obstacles [][2]int64
		Steps     [][]any
	}
}) {
	must(t, json.Unmarshal([]byte(testkit.ReadSource(t, "net/protocol/testdata/vectors.json")), &v))
	if len(v.Sessions) == 0 || len(v.Refusals) == 0 || len(v.Maps) == 0 {
		t.Fatal("there are no vectors")
	}
	return v
}

// speakV2 connects to a server that sends a first frame, and then whatever frames it is told to.
func speakV2(t *testing.T, first string, o client.Options) (c *client.Client, send func(digits string)) {
	sockets := make(chan *websocket.Conn, 1)
	write := func(socket *websocket.Conn, digits string) {
		frame, _ := hex.DecodeString(digits)
		socket.WriteMessage(websocket.BinaryMessage, frame)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if offer := websocket.Subprotocols(r); !slices.Equal(offer, []string{"world.v2"}) {
			t.Errorf("the client offers %q", offer)
		}
		socket, _ := (&websocket.Upgrader{Subprotocols: []string{"world.v2"}}).Upgrade(w, r, nil)
		t.Cleanup(func() { socket.Close() })
		peer{socket}.hear()
		peer{socket}.say(welcome)
		write(socket, first)
		sockets <- socket
	}))
	t.Cleanup(server.Close)
	o.Reconnect.Off = true
	c, socket := connect(t, server.URL, o), testkit.Receive(t, sockets)
	return c, func(digits string) { write(socket, digits) }
}

func TestTheVectorsOfVersion2(t *testing.T) {
	for _, session := range vectors(t).Sessions {
		updates := make(chan protocol.Update, 1)
		c, send := speakV2(t, session.Ticks[0].Frame, client.Options{OnUpdate: func(_ *client.Client, u protocol.Update) { updates <- u }})
		for i, tick := range session.Ticks {
			if i > 0 {
				send(tick.Frame)
			}
			u, view := testkit.Receive(t, updates), c.View()
			slices.SortFunc(u.Change, func(a, b protocol.Change) int { return cmp.Compare(a.ID, b.ID) })
			got := seen{[]protocol.Entity{}, view.Resources}
			for _, id := range slices.Sorted(maps.Keys(view.Entities)) {
				got.Entities = append(got.Entities, view.Entities[id])
			}
			if !reflect.DeepEqual(u, tick.Update) || !reflect.DeepEqual(got, tick.View) {
				t.Fatalf("%s:\ngot  %+v %+v\nwant %+v %+v", session.Name, u, got, tick.Update, tick.View)
			}
		}
	}
}

func TestAnImpossibleFrameEndsTheLink(t *testing.T) {
	for _, refusal := range vectors(t).Refusals {
		c, send := speakV2(t, refusal.After, client.Options{})
		send(refusal.Frame)
		if err := ended(t, c); !strings.Contains(err.Error(), refusal.Says) {
			t.Errorf("%s: got %v, want %q", refusal.Name, err, refusal.Says)
		}
	}
}

func TestAResetReportsAnEntityThatOnlyLostItsPlace(t *testing.T) {
	changes := make(chan protocol.Entity, 1)
	_, send := speakV2(t, "01110307000000", client.Options{OnChange: func(_ *client.Client, _, after protocol.Entity) { changes <- after }})
	send("02110307004000")
	equal(t, "nowhere", testkit.Receive(t, changes).Nowhere, true)
}

func TestAnUnknownReasonIsARemoval(t *testing.T) {
	reasons := make(chan protocol.DespawnReason, 1)
	_, send := speakV2(t, "01110307000000", client.Options{OnDespawn: func(_ *client.Client, _ protocol.Entity, why protocol.DespawnReason) { reasons <- why }})
	send("020403ff00")
	equal(t, "the reason", testkit.Receive(t, reasons), protocol.DespawnRemoved)
}
