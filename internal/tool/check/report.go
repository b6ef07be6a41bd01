package check

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tickworld/tickworld/internal/core/persist"
)

// These bound a report, whatever a store holds.
const (
	maxExamples = 3
	maxGroups   = 1000 // past that, further names share one group
	maxText     = 300
)

// Report is the findings, by fate and by component.
type Report struct {
	Refused  int      // how many findings are refusals
	Reshaped []string // the stored types that have changed with no migration, which count among those

	players, entities, resources, letters int
	groups                                map[subject]*group
	stock                                 stock
}

type subject struct {
	fate        persist.Outcome
	among, name string
}

type group struct {
	count    int
	examples []string
}

func (r *Report) noteSave(among string, found persist.Inspection, whose func() string) {
	r.note(among, found.Findings, whose)
	r.stock.add(found.Goods, whose)
}

// note counts the findings of one save or letter. Only an example needs to know whose it is.
func (r *Report) note(among string, findings []persist.Finding, whose func() string) {
	for _, found := range findings {
		key := subject{found.Outcome, among, found.Name}
		if r.groups[key] == nil && len(r.groups) >= maxGroups {
			key.name = "(others)"
		}
		if r.groups[key] == nil {
			r.groups[key] = &group{}
		}
		g := r.groups[key]
		if g.count++; g.count <= maxExamples {
			g.examples = append(g.examples, printable(strings.TrimSuffix(whose()+": "+found.Detail, ": ")))
		}
		if found.Outcome == persist.Refused {
			r.Refused++
		}
	}
}

// printable keeps what a save holds from breaking a line, or steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.*s", maxText, text))
}

var fates = map[persist.Outcome]string{persist.Refused: "refused", persist.Migrated: "migrated", persist.Unknown: "unknown"}

// Print writes the report, refusals first.
func (r *Report) Print(w io.Writer) {
	fmt.Fprintf(w, "Read players: %d, entities: %d, resources: %d, letters: %d\n", r.players, r.entities, r.resources, r.letters)
	for _, problem := range r.Reshaped {
		fmt.Fprintf(w, "%-8s  %s\n", fates[persist.Refused], problem)
	}
	for _, key := range slices.SortedFunc(maps.Keys(r.groups), func(a, b subject) int {
		return cmp.Or(cmp.Compare(a.fate, b.fate), cmp.Compare(a.among, b.among), cmp.Compare(a.name, b.name))
	}) {
		g := r.groups[key]
		fmt.Fprintf(w, "%-8s  %s, in %s: %d\n", fates[key.fate], printable(cmp.Or(key.name, "the whole save")), key.among, g.count)
		for _, example := range g.examples {
			fmt.Fprintf(w, "            %s\n", example)
		}
	}
	r.stock.print(w)
}
