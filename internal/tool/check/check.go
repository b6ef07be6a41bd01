// Package check reads all of a store by a game's rules, and reports what a server would make of it.
package check

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/sim"
	"github.com/tickworld/tickworld/internal/store/datatools"
)

// Start is how the build would be started.
type Start struct {
	World    string // or empty, if the store has only one
	TickRate int    // or 0, if it is not to be checked
	Trial    bool   // it goes by the data alone
}

// Run reads every player, entity, resource and letter. It runs the game's migrations, and none of
// its hooks. It calls progress after each player, entity and letter.
func Run(ctx context.Context, rules *sim.Rules, saves *datatools.Reader, start Start, progress func(done, total int)) (*Report, error) {
	total, err := saves.Count()
	if err != nil {
		return nil, err
	}
	c, err := newChecker(rules, saves, start)
	if err != nil {
		return nil, err
	}
	c.step = func(count *int) {
		*count++
		progress(c.players+c.entities+c.letters, total)
	}
	err = saves.Players(func(name string, save *port.EntitySave) {
		c.noteSave("players", persist.InspectPlayer(rules.Registry, save.Save, save.Parts), func() string { return fmt.Sprintf("%q", name) })
		c.step(&c.players)
	})
	if err == nil {
		err = saves.Worlds(func(w *datatools.StoredWorld) error { return c.world(ctx, w) })
	}
	if err == nil {
		err = saves.Letters(func(letter *port.Letter) {
			c.noteSave("letters", persist.Inspection{Findings: rules.InspectLetter(letter), Goods: rules.GoodsIn(letter)}, func() string { return fmt.Sprint("letter ", letter.ID) })
			c.step(&c.letters)
		})
	}
	return c.Report, err
}

// World is [Run] for only what a start of one world reads: the stored shapes, its entities and its resources.
func World(ctx context.Context, rules *sim.Rules, saves *datatools.Reader, start Start) (*Report, error) {
	c, err := newChecker(rules, saves, start)
	if err != nil {
		return nil, err
	}
	c.step = func(count *int) { *count++ }
	return c.Report, saves.Worlds(func(w *datatools.StoredWorld) error {
		if w.Name != start.World {
			return nil
		}
		return c.world(ctx, w)
	})
}

// newChecker begins with the shapes, which also tell the rules how to read the saves.
func newChecker(rules *sim.Rules, saves *datatools.Reader, start Start) (*checker, error) {
	c := &checker{rules: rules, saves: saves, start: start, Report: &Report{groups: map[subject]*group{}, stock: newStock()}}
	served, err := saves.Shapes()
	if err != nil {
		return nil, err
	}
	rules.Remember(served)
	if err := rules.CheckShapes(served); err != nil && !start.Trial {
		c.Reshaped = strings.Split(err.Error(), "\n")
		c.Refused += len(c.Reshaped)
	}
	return c, nil
}

type checker struct {
	*Report
	rules *sim.Rules
	saves *datatools.Reader
	start Start
	step  func(count *int)
}

// world holds one entry for each space, and none for any other entity.
func (c *checker) world(ctx context.Context, w *datatools.StoredWorld) error {
	c.resources += len(w.Resources)
	stored := persist.InspectResources(c.rules.Registry, w.Resources)
	if c.start.TickRate != 0 && (c.start.World == "" || c.start.World == w.Name) { // other worlds have rates of their own
		if err := c.rules.CheckTickRate(stored.Resources, c.start.TickRate); err != nil {
			stored.Findings = append(stored.Findings, persist.Finding{Outcome: persist.Refused, Name: "the tick rate", Detail: err.Error()})
		}
	}
	c.noteSave("resources", stored, func() string { return fmt.Sprintf("world %q", w.Name) })

	whose := func(id ecs.Entity) func() string {
		return func() string { return fmt.Sprintf("entity %d of %q", id, w.Name) }
	}
	note := func(id ecs.Entity, findings ...persist.Finding) { c.note("entities", findings, whose(id)) }
	hasSpaces := slices.ContainsFunc(c.rules.Components(), func(c *schema.Component) bool { return c.Space })
	spaces, firstIn := map[ecs.Entity]bool{0: true}, map[ecs.Entity]ecs.Entity{}
	err := c.saves.Entities(w, func(save *port.EntitySave) {
		found := persist.InspectEntity(c.rules.Registry, save.Save, save.Parts)
		c.noteSave("entities", found, whose(save.ID))
		switch at := found.Position; {
		case found.IsSpace && at != nil:
			note(save.ID, persist.Finding{Outcome: persist.Refused, Detail: "it is a space, and has a position"})
		case found.IsSpace:
			spaces[save.ID] = true
		case hasSpaces && at != nil && firstIn[at.Space()] == 0:
			firstIn[at.Space()] = save.ID
		}
		c.step(&c.entities)
	})
	for _, space := range slices.Sorted(maps.Keys(firstIn)) {
		if !spaces[space] {
			note(firstIn[space], persist.Finding{Outcome: persist.Refused, Detail: fmt.Sprintf("it lies in space %d, which does not exist", space)})
		}
	}
	return err
}
