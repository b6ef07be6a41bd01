package server

import (
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"

	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/net/admin"
	"github.com/tickworld/tickworld/internal/net/web"
	"github.com/tickworld/tickworld/internal/net/ws"
	"github.com/tickworld/tickworld/internal/secretfile"
)

const minGoodToken = 16

// listen binds the players' port and the operators'.
func listen(s *config.Settings, log *slog.Logger) (players, operators *web.Listener, err error) {
	scheme, secure := "http", (*tls.Config)(nil)
	if s.TLSCert != "" {
		scheme = "https"
		if secure, err = web.TLSConfig(s.TLSCert, s.TLSKey, log); err != nil {
			return nil, nil, err
		}
	}
	if players, err = web.Bind("--listen", scheme, s.Listen); err != nil {
		return nil, nil, err
	}
	players.Listener = ws.Lag{RoundTrip: s.Lag, Jitter: s.LagJitter}.Listen(players.Listener)
	if secure != nil {
		players.Listener = tls.NewListener(players.Listener, secure)
	}
	operators, err = web.Bind("--admin-listen", "http", s.AdminListen)
	if err == nil && !operators.Loopback && s.AdminToken == "" {
		operators.Close()
		err = fmt.Errorf("--admin-listen %s reaches beyond this machine, so it needs --admin-token", s.AdminListen)
	}
	if err != nil {
		players.Close()
		return nil, nil, err
	}
	if !operators.Loopback && len(s.AdminToken) < minGoodToken {
		log.Warn("--admin-token is short enough to guess; make one with: openssl rand -hex 32")
	}
	if !players.Loopback && s.Auth == "open" {
		log.Warn("with --auth=open, anyone who can reach --listen can play as any player who has no password")
	}
	if s.Lag > 0 {
		log.Warn("--lag delays every player on purpose; it is for development", "lag", s.Lag.String(), "jitter", min(s.LagJitter, s.Lag).String())
	}
	return players, operators, nil
}

// adminAccess decides who is an operator. With no --admin-token, that is whoever can read the data folder.
func (p *program) adminAccess(s *config.Settings, log *slog.Logger) admin.Access {
	if s.AdminToken != "" {
		return admin.Access{Token: s.AdminToken}
	}
	access := admin.Access{Local: true}
	var err error
	if access.Token, err = secretfile.Load(filepath.Join(s.Data, "admin.token")); err != nil { // on PostgreSQL, the disk may be read-only
		access.Token = rand.Text()
		log.Warn("cannot write admin.token, so nobody knows the admin token: set --admin-token, or a --data that can be written", "error", err.Error())
	}
	if s.AdminLink || p.dev != nil || isTerminal(p.Stdout) {
		access.Link = admin.NewLink()
	}
	return access
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}
