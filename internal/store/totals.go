package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Totals are kept for good, and a game may take kinds and reasons from what players type. So these bound those of one world's day.
const (
	MaxReasons = 50   // of one kind; further ones count as [Other]
	MaxTotals  = 5000 // past that, so does every new reason and every new kind

	Other = "(other)"
)

// Day counts days from 1970, in UTC.
type Day int64

const dayMillis = 24 * 60 * 60 * 1000

// DayOf takes Unix milliseconds.
func DayOf(at int64) Day { return Day(at / dayMillis) }

// String returns a date, such as 2027-01-31.
func (d Day) String() string { return time.UnixMilli(int64(d) * dayMillis).UTC().Format(time.DateOnly) }

// MarshalText is String.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Total is how much of a kind entered and left the game on one day, for one reason. Its sums are too wide to overflow.
type Total struct {
	Day    Day        `json:"day"`
	Kind   string     `json:"kind"`
	Reason string     `json:"reason"`
	Minted ecs.Int128 `json:"minted"`
	Burned ecs.Int128 `json:"burned"`
}

// SumTotals adds together those that differ only in their sums, and puts them in order. It reuses the slice.
func SumTotals(totals []Total) []Total {
	order := func(a, b Total) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Reason, b.Reason))
	}
	slices.SortFunc(totals, order)
	sums := totals[:0]
	for _, t := range totals {
		if last := len(sums) - 1; last >= 0 && order(sums[last], t) == 0 {
			sums[last].add(t)
		} else {
			sums = append(sums, t)
		}
	}
	return sums
}

func (t *Total) add(more Total) {
	t.Minted, t.Burned = t.Minted.Add(more.Minted), t.Burned.Add(more.Burned)
}

// TotalsOf returns what entered and left the game by some movements, in the order that they first did.
func TotalsOf(movements []port.Movement) (totals []Total) {
	places := map[Total]int{}
	for _, m := range movements {
		if m.From.Place != port.Nowhere && m.To.Place != port.Nowhere {
			continue
		}
		key := Total{Day: DayOf(m.At), Kind: m.Kind, Reason: m.Reason}
		i, seen := places[key]
		if !seen {
			i, places[key], totals = len(totals), len(totals), append(totals, key)
		}
		if m.From.Place == port.Nowhere {
			totals[i].add(Total{Minted: ecs.Int(m.Count)})
		} else {
			totals[i].add(Total{Burned: ecs.Int(m.Count)})
		}
	}
	return totals
}

// AddToDay adds to the totals of one world's day, and returns those that change, as they must now be stored.
// It is given the stored totals of the kinds that are added and of [Other]. Only for a new reason does it ask for the count of all.
func AddToDay(stored []Total, count func() int, added []Total) []Total {
	known := Labels{MaxReasons: MaxReasons, Max: MaxTotals}
	before := map[[2]string]Total{}
	for _, t := range stored {
		before[[2]string{t.Kind, t.Reason}] = t
		known.add(t.Kind, t.Reason)
	}
	if slices.ContainsFunc(added, func(t Total) bool { return !known.reasons[t.Kind][t.Reason] }) {
		known.count = count()
	}
	for i, t := range added {
		added[i].Kind, added[i].Reason = known.Admit(t.Kind, t.Reason)
	}
	added = SumTotals(added)
	for i, t := range added {
		added[i].add(before[[2]string{t.Kind, t.Reason}])
	}
	return added
}

// Labels is a bounded set of pairs of a kind and a reason. With those that name [Other] it has at most 2*Max+1.
type Labels struct {
	MaxReasons, Max int

	reasons map[string]map[string]bool // by kind
	count   int
}

// Admit returns the pair under which to count a kind and a reason.
func (l *Labels) Admit(kind, reason string) (string, string) {
	switch reasons := l.reasons[kind]; {
	case reasons[reason]:
	case reasons == nil && l.count >= l.Max:
		kind, reason = Other, Other
	case len(reasons) >= l.MaxReasons || l.count >= l.Max:
		reason = Other
	}
	l.add(kind, reason)
	return kind, reason
}

func (l *Labels) add(kind, reason string) {
	if l.reasons == nil {
		l.reasons = map[string]map[string]bool{}
	}
	if l.reasons[kind] == nil {
		l.reasons[kind] = map[string]bool{}
	}
	if !l.reasons[kind][reason] {
		l.reasons[kind][reason] = true
		l.count++
	}
}
