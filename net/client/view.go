package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/protocol"
)

// View is what the player saw at one tick. Later updates do not change it.
// The Components of its entities are shared with the client, and are only to be read.
type View struct {
	Tick      uint64
	Me        protocol.Entity // the player
	Entities  map[ecs.Entity]protocol.Entity
	Resources map[string]json.RawMessage

	Connected bool              // while false, the other fields are the last that was seen
	Status    protocol.Liveness // of an attached client's player; the view is empty once it is dead and gone
}

// View returns a copy of the present view.
func (c *Client) View() View {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.view()
}

// Me returns the player, at less cost than the whole view.
func (c *Client) Me() protocol.Entity {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mirror.Entities[c.session.ID]
}

// Wait returns the view once it meets a condition, or the last one with the error of the context
// or of the ended client. It can miss a state that passes quickly; the callbacks miss nothing.
func (c *Client) Wait(ctx context.Context, met func(View) bool) (View, error) {
	for {
		c.mu.Lock()
		if c.changed == nil {
			c.changed = make(chan struct{})
		}
		view, changed, err := c.view(), c.changed, c.err
		c.mu.Unlock()
		if met(view) {
			return view, nil
		}
		if err != nil {
			return view, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return view, ctx.Err()
		}
	}
}

// Component decodes a component of an entity. If the entity has none of that name, the error is [ErrAbsent].
func Component[T any](e protocol.Entity, name string) (T, error) {
	return decodeNamed[T](e.Components, "component", name)
}

// Resource decodes a world-wide value. If there is none of that name, the error is [ErrAbsent].
func Resource[T any](v View, name string) (T, error) {
	return decodeNamed[T](v.Resources, "resource", name)
}

func decodeNamed[T any](values map[string]json.RawMessage, what, name string) (value T, err error) {
	err = ErrAbsent
	if data, ok := values[name]; ok {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		err = fmt.Errorf("%s %q: %w", what, name, err)
	}
	return value, err
}

// The methods below need the client's lock.

func (c *Client) view() View {
	m := &c.mirror
	return View{m.Tick, m.Entities[c.session.ID], maps.Clone(m.Entities), maps.Clone(m.Resources), c.current, c.status}
}

func (c *Client) wake() {
	if c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

func (c *Client) setStatus(s protocol.PlayerStatus) {
	if s.Status == protocol.Dead {
		c.probeDisconnects()
	}
	if !s.InGame { // no update is coming
		c.apply(protocol.Update{Tick: c.mirror.Tick, Reset: true})
		c.current = true
	}
	if onStatus := c.options.OnStatus; onStatus != nil && s.Status != c.status {
		c.later(func() { onStatus(c, s) })
	}
	c.status = s.Status
	c.wake()
}

func (c *Client) update(f frame) (err error) {
	var u protocol.Update
	if f.binary {
		u, err = c.mirror.Decode(f.data)
	} else {
		err = f.decode(&u)
	}
	if err == nil {
		err = c.apply(u)
	}
	if err != nil {
		return fmt.Errorf("an update from the server: %w", err)
	}
	c.prediction.updated(u)
	if onUpdate := c.options.OnUpdate; onUpdate != nil {
		c.later(func() { onUpdate(c, u) })
	}
	c.current, c.seenInRun = true, c.mirror.Tick
	c.settleAnswered(u)
	c.wake()
	return nil
}

// apply applies an update and queues its callbacks. Across a reset they report only the difference.
func (c *Client) apply(u protocol.Update) error {
	o := &c.options
	old := c.mirror.Entities // a reset leaves this map as it is
	var before []protocol.Entity
	if o.OnChange != nil {
		for _, change := range u.Change {
			before = append(before, old[change.ID])
		}
		for _, rename := range u.Renames {
			if !slices.ContainsFunc(u.Change, func(change protocol.Change) bool { return change.ID == rename.ID }) {
				before = append(before, old[rename.ID])
			}
		}
	}
	staying := u // the despawns wait, so that the callbacks can be given those entities
	staying.Despawn = nil
	if err := c.mirror.Apply(staying); err != nil {
		return err
	}
	now := c.mirror.Entities

	calls := c.announceSpace()
	if u.Reset && o.OnDespawn != nil {
		for _, id := range slices.Sorted(maps.Keys(old)) {
			if _, stays := now[id]; !stays {
				gone := old[id]
				calls = append(calls, func() { o.OnDespawn(c, gone, protocol.DespawnOutOfView) })
			}
		}
	}
	for _, e := range u.Spawn {
		if was, known := old[e.ID]; u.Reset && known {
			if o.OnChange != nil && !same(was, e) {
				calls = append(calls, func() { o.OnChange(c, was, e) })
			}
		} else if o.OnSpawn != nil {
			calls = append(calls, func() { o.OnSpawn(c, e) })
		}
	}
	for _, was := range before {
		is := now[was.ID]
		calls = append(calls, func() { o.OnChange(c, was, is) })
	}
	if o.OnEvent != nil {
		for _, event := range u.Events {
			calls = append(calls, func() { o.OnEvent(c, event) })
		}
	}
	if o.OnDespawn != nil {
		for _, despawn := range u.Despawn {
			gone := now[despawn.ID]
			calls = append(calls, func() { o.OnDespawn(c, gone, despawn.Reason) })
		}
	}
	if err := c.mirror.Apply(protocol.Update{Tick: u.Tick, Ack: u.Ack, Despawn: u.Despawn}); err != nil {
		return err
	}
	c.later(calls...)
	return nil
}

func same(a, b protocol.Entity) bool {
	return a.Name == b.Name && a.Position == b.Position && a.Nowhere == b.Nowhere &&
		maps.EqualFunc(a.Components, b.Components, func(x, y json.RawMessage) bool { return bytes.Equal(x, y) })
}
