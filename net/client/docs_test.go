package client_test

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/internal/delta"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/protocol"
)

// blocksAfter returns the code blocks between a heading of a page and the next.
func blocksAfter(t *testing.T, page, heading string) (blocks []string) {
	_, rest, _ := strings.Cut(testkit.ReadSource(t, page), "# "+heading+"\n")
	section, _, _ := strings.Cut(rest, "\n#")
	for _, match := range regexp.MustCompile("(?s)```\\w+\n(.*?)\n```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no code under %q", page, heading)
	}
	return blocks
}

// In the example, each frame comes with the update that it decodes to.
func TestTheExampleOfBinaryUpdates(t *testing.T) {
	var mirror delta.Mirror
	for pair := range slices.Chunk(blocksAfter(t, "docs/reference/binary.md", "An example"), 2) {
		var frame []byte
		for line := range strings.Lines(pair[0]) {
			digits, _, _ := strings.Cut(line, "  ")
			part, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
			must(t, err)
			frame = append(frame, part...)
		}
		update, err := mirror.Decode(frame)
		must(t, err)
		equal(t, "the update", string(wire.Encode(protocol.TypeUpdate, update)), strings.ReplaceAll(pair[1], "\n ", ""))
		must(t, mirror.Apply(update))
	}
}

// The server must answer the page's first session with messages that have the fields shown.
func TestTheFirstSession(t *testing.T) {
	socket, _, err := websocket.DefaultDialer.Dial(start(t, "--auth=password").URL(), nil)
	must(t, err)
	defer socket.Close()
	socket.SetReadDeadline(time.Now().Add(testkit.Patience))
	shape := func(message []byte) string {
		var fields map[string]json.RawMessage
		must(t, json.Unmarshal(message, &fields))
		return string(fields["type"]) + string(fields["ack"]) + strings.Join(slices.Sorted(maps.Keys(fields)), " ")
	}
	for line := range strings.Lines(blocksAfter(t, "docs/reference/protocol.md", "A first session")[0]) {
		message := []byte(line[2:])
		if line[0] == '>' {
			must(t, socket.WriteMessage(websocket.TextMessage, message))
			continue
		}
		for got := ""; got != shape(message); { // other ticks' updates come between
			_, answer, err := socket.ReadMessage()
			if err != nil {
				t.Fatalf("nothing like %s came: %v", message, err)
			}
			got = shape(answer)
		}
	}
}

func TestTheProtocolPageNamesEveryCodeAndField(t *testing.T) {
	page := testkit.ReadSource(t, "docs/reference/protocol.md")
	source := testkit.ReadSource(t, "net/protocol/codes.go") + testkit.ReadSource(t, "net/protocol/messages.go") + testkit.ReadSource(t, "net/protocol/update.go")
	for _, match := range regexp.MustCompile(`(?:= |json:)"([\w.]+)`).FindAllStringSubmatch(source, -1) {
		if name := match[1]; !strings.Contains(page, "`"+name+"`") && !strings.Contains(page, `"`+name+`"`) {
			t.Errorf("docs/reference/protocol.md does not mention %s", name)
		}
	}
}
