package admin

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/store"
)

const (
	movementsInAList = 100
	movementsInARead = 5000 // for a file, which has them all
	maxDays          = 366
)

func (c *Config) showMovements(ctx context.Context, call call) (any, error) {
	return listMovements(ctx, call, nil, func(ctx context.Context, before int64, most int) ([]store.Movement, error) {
		return c.Store.Ledger.OfPlayer(ctx, call.account.ID, before, most)
	})
}

// shownHolder is one side of a movement.
type shownHolder struct {
	Label  string     `json:"label"`
	Player ecs.Entity `json:"player,omitempty"`
	Name   string     `json:"name,omitempty"` // the player's, while it has an account
	Entity ecs.Entity `json:"entity,omitempty"`
	Letter bool       `json:"letter,omitempty"`
}

// showHolder takes the world in which the holder is, unless it is a player or a letter.
func showHolder(h port.Holder, name, world string) (shown shownHolder) {
	switch shown.Letter = h.Place == port.InLetter; {
	case h.Place == port.Nowhere:
	case h.IsPlayer():
		shown.Player, shown.Name, shown.Label = h.Entity, name, cmp.Or(name, fmt.Sprintf("player %d, who has no account", h.Entity))
	case shown.Letter && h.Entity == 0:
		shown.Label = "a world"
	case h.Entity == 0:
		shown.Label = "the world " + world
	default:
		shown.Entity, shown.Label = h.Entity, fmt.Sprintf("entity %d in %s", h.Entity, world)
	}
	if shown.Letter {
		shown.Label = "a letter to " + shown.Label
	}
	return shown
}

type shownMovement struct {
	ID   int64  `json:"id"`
	At   int64  `json:"at"` // Unix milliseconds
	Rule string `json:"rule,omitempty"`
	port.Amount
	From   shownHolder `json:"from,omitzero"`
	To     shownHolder `json:"to,omitzero"`
	Reason string      `json:"reason,omitempty"`
	World  string      `json:"world"`
}

type shownHolding struct {
	port.Amount
	Holder shownHolder `json:"holder"`
}

// ledgerPage is some movements, newest first.
type ledgerPage struct {
	Holders   []shownHolding  `json:"holders,omitzero"` // of an item
	Movements []shownMovement `json:"movements"`
	Next      int64           `json:"next,omitempty"` // the "before" of the next page
}

type movementReader func(ctx context.Context, before int64, most int) ([]store.Movement, error)

func listMovements(ctx context.Context, call call, holders []shownHolding, read movementReader) (any, error) {
	before, err := call.queryID("before")
	if err != nil {
		return nil, err
	}
	asCSV, err := call.wantsCSV()
	if err != nil {
		return nil, err
	}
	if asCSV {
		return fileOfMovements(call, before, read)
	}
	movements, err := read(ctx, before, movementsInAList+1)
	page := ledgerPage{Holders: holders, Movements: []shownMovement{}}
	if len(movements) > movementsInAList {
		movements, page.Next = movements[:movementsInAList], movements[movementsInAList-1].ID
	}
	for _, m := range movements {
		page.Movements = append(page.Movements, showMovement(m))
	}
	return page, err
}

func showMovement(m store.Movement) shownMovement {
	return shownMovement{m.ID, m.At, m.Rule, m.Amount, showHolder(m.From, m.FromName, m.World), showHolder(m.To, m.ToName, m.World), m.Reason, m.World}
}

// fileOfMovements reads the first rows at once, so that a store that is down gets a proper error.
func fileOfMovements(call call, before int64, read movementReader) (csvFile, error) {
	more := func() (rows [][]any, _ error) {
		ctx, cancel := context.WithTimeout(call.request.Context(), requestTimeout)
		defer cancel()
		movements, err := read(ctx, before, movementsInARead)
		for _, m := range movements {
			shown := showMovement(m)
			rows = append(rows, []any{m.ID, time.UnixMilli(m.At).UTC().Format(time.RFC3339), m.Rule, m.Kind, m.Serial, m.Count, shown.From.Label, shown.To.Label, m.Reason, m.World})
			before = m.ID
		}
		return rows, err
	}
	first, err := more()
	return csvFile{"movements", append([][]any{{"id", "time", "rule", "kind", "serial", "count", "from", "to", "reason", "world"}}, first...), more}, err
}

func (c *Config) showItem(ctx context.Context, call call) (any, error) {
	serial, err := strconv.ParseInt(call.request.PathValue("serial"), 10, 64)
	if err != nil || serial == 0 {
		return nil, badRequest("a serial is a number, and not 0")
	}
	holdings, err := c.Store.Ledger.Holders(ctx, []int64{serial})
	if err != nil {
		return nil, err
	}
	holders := []shownHolding{}
	for _, h := range holdings {
		holders = append(holders, shownHolding{h.Amount, showHolder(h.Holder, h.Name, h.World)})
	}
	return listMovements(ctx, call, holders, func(ctx context.Context, before int64, most int) ([]store.Movement, error) {
		return c.Store.Ledger.OfItem(ctx, serial, before, most)
	})
}

func (c *Config) showTotals(ctx context.Context, call call) (any, error) {
	query := call.request.URL.Query()
	days, err := strconv.Atoi(cmp.Or(query.Get("days"), "30"))
	if err != nil || days < 1 || days > maxDays {
		return nil, badRequest("days is a number from 1 to %d", maxDays)
	}
	last, err := time.Parse(time.DateOnly, cmp.Or(query.Get("until"), time.Now().UTC().Format(time.DateOnly)))
	if err != nil {
		return nil, badRequest("until is a date, such as 2027-01-31")
	}
	kind := query.Get("kind")
	if !utf8.ValidString(kind) || strings.Contains(kind, "\x00") {
		return nil, badRequest("a kind is UTF-8 with no NUL")
	}
	asCSV, err := call.wantsCSV()
	if err != nil {
		return nil, err
	}
	until := store.DayOf(last.UnixMilli())
	since := until - store.Day(days-1)
	kinds, err := c.Store.Ledger.Kinds(ctx, since, until)
	if err != nil {
		return nil, err
	}
	totals := []store.Total{}
	if kind != "" || asCSV { // a chart is of one kind, and there may be thousands
		totals, err = c.Store.Ledger.Totals(ctx, kind, since, until)
	}
	if !asCSV {
		return map[string]any{"since": since, "until": until, "kinds": append([]string{}, kinds...), "totals": append([]store.Total{}, totals...)}, err
	}
	file := csvFile{name: "goods", rows: [][]any{{"day", "kind", "reason", "minted", "burned"}}}
	for _, t := range totals {
		file.rows = append(file.rows, []any{t.Day, t.Kind, t.Reason, t.Minted, t.Burned})
	}
	return file, err
}
