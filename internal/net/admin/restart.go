package admin

import (
	"context"
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

const maxCountdown = 24 * time.Hour

func (c *Config) announceRestart(ctx context.Context, call call) (any, error) {
	var body struct{ In, Reason string }
	if err := call.decode(&body); err != nil {
		return nil, err
	}
	wait, err := time.ParseDuration(body.In)
	if err != nil || wait < 0 || wait > maxCountdown {
		return nil, badRequest(`"in" must be a time such as "90s" or "5m", of at most 24h`)
	}
	reason, err := checkReason(body.Reason)
	if err != nil {
		return nil, err
	}
	restart := protocol.Restart{In: wait.Milliseconds(), Message: reason}
	_, err = c.ask(ctx, port.Request{Restart: &restart, Entry: entry(ctx, 0, "announce restart", "in "+wait.String())})
	return done{OK: true}, err
}

func (c *Config) cancelRestart(ctx context.Context, _ call) (any, error) {
	_, err := c.ask(ctx, port.Request{Restart: &protocol.Restart{Cancelled: true}, Entry: entry(ctx, 0, "cancel restart", "")})
	return done{OK: true}, err
}
