package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/net/protocol"
)

// Bindings returns the digests that a client of this game is to have.
func (r *Rules) Bindings() protocol.Bindings { return r.bindings }

// digestTypes sums up all that bindings describe to a player's client, so that one with other bindings can be told.
func (r *Rules) digestTypes() protocol.Bindings {
	b := protocol.Bindings{Commands: map[string]string{}}
	var all []string
	for name, c := range r.Commands {
		b.Commands[name] = schema.Digest(c.Args.Signature(true) + c.Reply.Signature(false))
		all = append(all, fmt.Sprintf("command %q %s", name, b.Commands[name]))
	}
	for _, c := range r.Components() {
		if c.Sent() {
			all = append(all, fmt.Sprintf("value %q %t %s", c.Name, c.Resource, c.Key().Signature(false)))
		}
	}
	r.eventShapes = map[string]string{}
	for key, name := range r.Events() {
		signature := key.Signature(false)
		r.eventShapes[name] = schema.Digest(signature)
		all = append(all, fmt.Sprintf("event %q %s", name, signature))
	}
	slices.Sort(all)
	b.Types = schema.Digest(strings.Join(all, "\n"))
	return b
}
