package entity

import (
	"bytes"
	"encoding/json"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// Part is one component of one entity, as it was last encoded. It outlasts the component's removal.
type Part struct {
	component *schema.Component
	data      []byte
	goods     []byte // what a saved value holds, as JSON
	former    []byte // in the round in which it changed
	changedIn Round
	written   bool // since it was last encoded
}

// Component says what the part is.
func (p *Part) Component() *schema.Component { return p.component }

// JSON returns the value, or nil if it was removed or is neither saved nor sent.
// Saves and frames share these bytes, which never change.
func (p *Part) JSON() []byte { return p.data }

// Goods returns, as JSON, the goods that a saved value holds, or nil.
func (p *Part) Goods() []byte { return p.goods }

// FormerJSON returns what the JSON was, if it has changed in this round.
func (p *Part) FormerJSON() []byte { return p.former }

// ChangedIn returns the last round in which the JSON changed, or 0 if it is as it was loaded.
func (p *Part) ChangedIn() Round { return p.changedIn }

// Parts lists an entity's parts. The list is good until the entity is next written to.
func (t *Table) Parts(s Slot) []Part { return t.rows.Read(s).parts }

// part returns an entity's part for a column, and adds it if there is none.
func (t *Table) part(s Slot, c *Column) *Part {
	r := t.rows.At(s)
	for i := range r.parts {
		if r.parts[i].component == c.Component {
			return &r.parts[i]
		}
	}
	r.parts = append(r.parts, Part{component: c.Component})
	return &r.parts[len(r.parts)-1]
}

// Loaded is a component that has been read from a save.
type Loaded struct {
	Component *schema.Component
	Value     any           // a pointer, or nil if the save says that it was removed
	JSON      []byte        // of Value
	Goods     []port.Amount // that it holds
	Outdated  bool          // the save has it under another name or version, or with other goods
}

// Load gives an entity its saved components. That is no change, unless one is outdated.
func (t *Table) Load(s Slot, components []Loaded) {
	r := t.rows.At(s)
	r.parts = make([]Part, len(components))
	for i, c := range components {
		r.parts[i] = Part{component: c.Component, data: c.JSON, goods: goodsJSON(c.Goods)}
		column := t.Column(c.Component)
		column.put(s, c.Value)
		column.reindex(s)
		t.Misuse.noteStored(column, s)
		if c.Outdated {
			r.parts[i].changedIn = t.round
			t.SetDirty(s, SavedChanged)
		}
	}
}

// Encode marshals each component that was written in this tick, and flags what that changed. All have been
// validated, so only a marshaller that fails at random can fail here. Its value goes back to what was last encoded.
func (t *Table) Encode(failed func(Invalid)) {
	for _, s := range t.dirty {
		if !t.IsDirty(s, Written) || t.Destroyed(s) {
			continue
		}
		parts := t.Parts(s)
		for i := range parts {
			p := &parts[i]
			if !p.written {
				continue
			}
			c := t.Column(p.component)
			if err := t.encode(s, p); err != nil {
				failed(place{c, s}.invalid(err, false))
				former, err := c.Decode(p.data)
				if err != nil {
					former = nil
				}
				c.put(s, former)
				c.reindex(s)
				t.Misuse.noteStored(c, s)
			}
			if p.written = false; t.port.Digest != nil {
				t.port.Digest.Add(c.Kind()+" "+c.Name, uint64(t.ID(s)), c.Fingerprint(c.Stored(s)))
			}
		}
	}
}

func (t *Table) encode(s Slot, p *Part) (err error) {
	c := p.component
	var data []byte
	if value := t.Column(c).Stored(s); value != nil && c.Encoded() {
		data, err = c.Encode(value)
	}
	if err != nil || bytes.Equal(p.data, data) {
		return err
	}
	p.data, p.former, p.changedIn = data, p.data, t.round
	if c.Saved {
		goods, _ := c.Goods(t.Column(c).Stored(s)) // its transaction has counted them already, so this cannot panic
		p.goods = goodsJSON(goods)
		t.SetDirty(s, SavedChanged)
	}
	if c.Public {
		t.SetDirty(s, PublicChanged)
	} else if c.Sent() {
		t.SetDirty(s, PrivateChanged)
	}
	return nil
}

func goodsJSON(goods []port.Amount) (text []byte) {
	if len(goods) > 0 {
		text, _ = json.Marshal(goods)
	}
	return text
}

func (t *Table) dropFormerJSON(s Slot) {
	parts := t.Parts(s)
	for i := range parts {
		parts[i].former = nil
	}
}
