package ws_test

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/net/protocol"
)

// readToClose returns the last message, and the close frame.
func readToClose(t *testing.T, conn *websocket.Conn) (last string, closed *websocket.CloseError) {
	t.Helper()
	for {
		_, text, err := conn.ReadMessage()
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			return last, closed
		} else if err != nil {
			t.Fatal(err)
		}
		last = string(text)
	}
}

func TestTheCloseFrameComesLaterAndRepeatsTheBye(t *testing.T) {
	t.Parallel()
	e := newEdge(t, ws.Config{}, false)
	for _, message := range []string{"spam", strings.Repeat("é<", 400)} {
		conn, opened := e.dial(nil)
		sent := protocol.Bye{Code: protocol.ByeKicked, Message: message, Saved: true}
		began := time.Now()
		e.Deliver([]port.Frame{session.ByeFrame(opened.Conn, sent), {Conn: opened.Conn, Data: []byte("too late")}})
		last, closed := readToClose(t, conn)
		if took := time.Since(began); took < 250*time.Millisecond || !strings.Contains(last, `"bye"`) {
			t.Errorf("the close frame came after %v, and after %.40q", took, last)
		}
		var got protocol.Bye
		if err := json.Unmarshal([]byte(closed.Text), &got); err != nil || len(got.Message) < 4 || !strings.HasPrefix(message, got.Message) {
			t.Errorf("the close frame says %q (%v)", closed.Text, err)
		}
		if got.Message = message; got != sent || closed.Code != 4004 {
			t.Errorf("the close frame says %d %q", closed.Code, closed.Text)
		}
	}
}

func TestAClientThatClosesAtTheByeStillGetsItsCode(t *testing.T) {
	e := newEdge(t, ws.Config{}, false)
	conn, opened := e.dial(nil)
	e.Deliver([]port.Frame{session.ByeFrame(opened.Conn, protocol.Bye{Code: protocol.ByeReplaced})})
	conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
	if _, closed := readToClose(t, conn); closed.Code != 4001 {
		t.Errorf("got %v", closed)
	}
}

// strictEnd makes an error of the end of TCP, which package tls would take for a proper end.
type strictEnd struct{ net.Conn }

func (c strictEnd) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err == io.EOF {
		err = errors.New("TCP ended with no close_notify")
	}
	return n, err
}

func TestTLSEndsWithCloseNotify(t *testing.T) {
	t.Parallel()
	e := newEdge(t, ws.Config{}, true)
	e.dialer.NetDial = func(network, address string) (net.Conn, error) {
		conn, err := net.Dial(network, address)
		return strictEnd{conn}, err
	}
	bye := func(_ *websocket.Conn, id port.ConnID) {
		e.Deliver([]port.Frame{session.ByeFrame(id, protocol.Bye{Code: protocol.ByeLogout})})
	}
	for cause, end := range map[string]func(*websocket.Conn, port.ConnID){
		"a bye":                  bye,
		"a bye behind a backlog": func(conn *websocket.Conn, id port.ConnID) { e.fill(id); bye(conn, id) },
		"a bad frame":            func(conn *websocket.Conn, _ port.ConnID) { conn.WriteMessage(websocket.BinaryMessage, nil) },
		"the client's close":     func(conn *websocket.Conn, _ port.ConnID) { conn.WriteMessage(websocket.CloseMessage, nil) },
	} {
		conn, opened := e.dial(nil)
		conn.SetCloseHandler(func(int, string) error { return nil })
		end(conn, opened.Conn)
		readToClose(t, conn)
		if _, err := conn.NetConn().(*tls.Conn).Read(make([]byte, 1)); err != io.EOF {
			t.Errorf("after %s: %v", cause, err)
		}
	}
}
