package sim

import (
	"strings"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
	"github.com/tickworld/tickworld/internal/core/session"
	"github.com/tickworld/tickworld/net/protocol"
)

// Registry is a game's rules, with no exported field, so that package game can build on it and show none.
type Registry struct{ rules Rules }

// Rules returns what has been registered.
func (r *Registry) Rules() *Rules { return &r.rules }

// Rules is all that a game registered. It does not change once built.
type Rules struct {
	*schema.Registry // its types and names

	World string // the name of the world that they are for, which Build's caller sets before the game's install runs

	Commands         map[string]*Command
	OperatorCommands map[string]*Command
	Jobs             map[string]*Job
	Systems          []System
	Steps, OnStart   []StartHook
	Admit            []func(*Tick, ecs.Entity) error
	OnCreate, OnJoin []func(*Tick, ecs.Entity)
	OnLeave          []func(*Tick, ecs.Entity, session.Reason)
	OnDelete         []func(*Tick, ecs.Entity)
	LimitStep        []func(*Tick, ecs.Entity, ecs.Offset) ecs.Offset
	NewGround        func(*World) Ground // nil in a game without maps

	jobsByInput  map[schema.Key]*Job
	letters      letterRules
	settings     func(into any) error
	readSettings bool
	bindings     protocol.Bindings
	eventShapes  map[string]string // digests, by name

	tickRateHooks []TickRateHook
}

// StartHook is game code that runs as the world starts, with the label that logs and metrics know it by.
type StartHook struct {
	Label string
	Run   func(*Tick)
}

// The labels of the other hooks.
var admitLabel, createLabel, joinLabel, leaveLabel, deleteLabel = "hook/admit", "hook/create", "hook/join", "hook/leave", "hook/delete"

// EnginePrefix begins the names of the values that the engine saves for itself.
const EnginePrefix = "engine."

// Build runs a game's Install function and returns its rules, or all of its mistakes.
// The settings function decodes the game's own settings over their defaults.
func Build(install func(*Registry), settings func(into any) error) (*Registry, error) {
	types := schema.NewRegistry()
	r := &Registry{Rules{
		Registry: types, Commands: map[string]*Command{}, OperatorCommands: map[string]*Command{}, Jobs: map[string]*Job{},
		jobsByInput: map[schema.Key]*Job{}, settings: settings,
		letters: letterRules{byType: map[schema.Key]*Letter{}, byName: map[string]*Letter{}},
	}}
	schema.AddComponent[stepsDone](types, schema.Declaration{Name: EnginePrefix + "steps", Resource: true, Saved: true})
	schema.AddComponent[tickRates](types, schema.Declaration{Name: EnginePrefix + "tick-rates", Resource: true, Saved: true})
	schema.AddComponent[port.Maintenance](types, schema.Declaration{Name: port.MaintenanceResource, Resource: true, Saved: true})
	schema.AddComponent[seatOrder](types, schema.Declaration{Name: EnginePrefix + "seats", Resource: true, Saved: true})
	install(r)
	if !r.rules.readSettings {
		r.rules.ReadSettings(&struct{}{})
	}
	for _, system := range r.rules.Systems {
		if system.Each != (schema.Key{}) {
			types.CheckComponent("system", strings.TrimPrefix(system.Label, "system/"), system.Each)
		}
	}
	if err := types.Close(); err != nil {
		return r, err
	}
	r.rules.bindings = r.rules.digestTypes()
	return r, nil
}

// ReadSettings decodes the game's settings.
func (r *Rules) ReadSettings(into any) {
	r.MustBeOpen()
	if r.readSettings {
		r.Mistake("game.Settings is called twice: gather the settings in one struct and pass its parts on")
	} else if err := r.settings(into); err != nil {
		r.Mistake("%w", err)
	}
	r.readSettings = true
}
