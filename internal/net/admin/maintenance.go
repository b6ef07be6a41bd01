package admin

import (
	"cmp"
	"context"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
)

func (c *Config) beginMaintenance(ctx context.Context, call call) (any, error) {
	var m port.Maintenance
	if err := call.decode(&m); err != nil {
		return nil, err
	}
	message, err := checkReason(m.Message)
	if err != nil {
		return nil, badRequest(`"message" is one line of at most %d characters`, maxReason)
	}
	if err := account.CheckRole(m.Role); err != nil && m.Role != "" {
		return nil, badRequest(`"role": %v`, err)
	}
	m.Message = cmp.Or(message, port.MaintenanceMessage)
	detail := "closed to all"
	if m.Role != "" {
		detail += " but the role " + m.Role
	}
	if m.Drain {
		detail += ", while those inside play on"
	}
	detail += ": " + m.Message
	_, err = c.ask(ctx, port.Request{Maintenance: &m, Entry: entry(ctx, 0, "begin maintenance", detail)})
	return done{OK: true}, err
}

func (c *Config) endMaintenance(ctx context.Context, _ call) (any, error) {
	_, err := c.ask(ctx, port.Request{Maintenance: &port.Maintenance{}, Entry: entry(ctx, 0, "end maintenance", "")})
	return done{OK: true}, err
}
