package live

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/tickworld/tickworld/internal/net/web"
)

//go:embed reload.js
var script string

// Routes adds a script to every page that the game's routes serve, and the routes that the script needs.
// It adds the page's folder to the banner, for "world dev" to read. With no link, it does nothing.
func (l *Link) Routes(game http.Handler, banner io.Writer) http.Handler {
	if l == nil {
		return game
	}
	fmt.Fprintf(banner, "Page from  %s\n", l.page)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("If-Modified-Since") // which cannot tell two saves in one second apart
		status, _ := l.get()              // before a page is read, so that no later change is missed
		web.NameBuild(w, status.Stamp)
		switch {
		case r.URL.Path == "/.dev/status":
			l.sendStatus(w, r)
		case r.URL.Path == "/.dev/reload.js":
			w.Header().Set("Content-Type", "text/javascript")
			io.WriteString(w, script)
		case r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html"):
			l.addScript(w, r, game)
		default:
			game.ServeHTTP(w, r)
		}
	})
}

// sendStatus uses a WebSocket, since a browser would hold at most six event streams, and designers open more tabs.
func (l *Link) sendStatus(w http.ResponseWriter, r *http.Request) {
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // it has answered
	}
	defer socket.Close()
	closed := make(chan struct{})
	go func() {
		socket.NextReader() // the page sends nothing
		close(closed)
	}()
	for {
		status, changed := l.get()
		if status.Stamp != "" && socket.WriteJSON(status) != nil {
			return
		}
		select {
		case <-changed:
		case <-closed:
			return
		}
	}
}

func (l *Link) addScript(w http.ResponseWriter, r *http.Request, game http.Handler) {
	for _, name := range []string{"If-None-Match", "Range", "Accept-Encoding"} {
		r.Header.Del(name) // the page must come whole and plain
	}
	game.ServeHTTP(&pageWriter{ResponseWriter: w}, r)
}

// prologue is what must stay first in a page, or browsers would show it in quirks mode.
var prologue = regexp.MustCompile(`(?is)^\x{feff}?(\s*<!--.*?-->)*(\s*<!doctype[^>]*>)?`)

// pageWriter puts the script at the top of HTML, so that it sees the errors of all the others.
type pageWriter struct {
	http.ResponseWriter
	begun, needsScript bool
}

func (w *pageWriter) WriteHeader(code int) {
	w.begun, w.needsScript = true, code == http.StatusOK && strings.HasPrefix(w.Header().Get("Content-Type"), "text/html")
	if w.needsScript {
		w.Header().Del("Content-Length")
		w.Header().Set("Cache-Control", "no-store")
	}
	w.ResponseWriter.WriteHeader(code)
}

func (w *pageWriter) Write(data []byte) (int, error) {
	if !w.begun {
		w.Header().Set("Content-Type", cmp.Or(w.Header().Get("Content-Type"), http.DetectContentType(data)))
		w.WriteHeader(http.StatusOK)
	}
	if !w.needsScript {
		return w.ResponseWriter.Write(data)
	}
	w.needsScript = false
	top := len(prologue.Find(data))
	_, err := fmt.Fprintf(w.ResponseWriter, `%s<script src="/.dev/reload.js"></script>%s`, data[:top], data[top:])
	return len(data), err
}

func (w *pageWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
