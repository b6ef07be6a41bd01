package admin

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/wI2L/jsondiff"
)

const (
	maxChanges = 1000
	// Finding the items that only shifted takes time and memory by the square of a list's length.
	// Past this many pairs of items, lists are compared place by place.
	maxPairs = 2000 * 2000
)

// difference is what changed from one save to another.
type difference struct {
	Changes []change `json:"changes"`
	More    bool     `json:"more,omitempty"` // than are listed
}

// change is one value that differs. One that was added has no From, and one that was removed no To.
type change struct {
	Path string `json:"path"` // a JSON pointer, into the first save as the changes before this one have left it
	From *any   `json:"from,omitempty"`
	To   *any   `json:"to,omitempty"`
}

func compare(from, to []byte) (*difference, error) {
	var saves [2]any
	for i, save := range [][]byte{from, to} {
		decoder := json.NewDecoder(bytes.NewReader(save))
		decoder.UseNumber()
		if len(save) == 0 {
			saves[i] = map[string]any{}
		} else if !json.Valid(save) || decoder.Decode(&saves[i]) != nil {
			return nil, refusal{http.StatusUnprocessableEntity, "one of the two saves is damaged, so they cannot be compared"}
		}
	}
	var options []jsondiff.Option
	if max(pairsIn(saves[0]), pairsIn(saves[1])) <= maxPairs {
		options = append(options, jsondiff.LCS())
	}
	patch, err := jsondiff.CompareWithoutMarshal(saves[0], saves[1], options...)
	d := &difference{Changes: []change{}, More: len(patch) > maxChanges}
	for _, step := range patch[:min(len(patch), maxChanges)] {
		c := change{Path: step.Path}
		if step.Type != jsondiff.OperationAdd {
			c.From = &step.OldValue
		}
		if step.Type != jsondiff.OperationRemove {
			c.To = &step.Value
		}
		d.Changes = append(d.Changes, c)
	}
	return d, err
}

// pairsIn adds up the squares of the lengths of all lists in a value.
func pairsIn(value any) (pairs int) {
	list, _ := value.([]any)
	object, _ := value.(map[string]any)
	for _, inner := range slices.AppendSeq(slices.Clip(list), maps.Values(object)) {
		pairs += pairsIn(inner)
	}
	return pairs + len(list)*len(list)
}
