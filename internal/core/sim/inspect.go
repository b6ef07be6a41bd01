package sim

import (
	"github.com/tickworld/tickworld/internal/core/persist"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// InspectLetter reads a waiting letter or durable job as its delivery would, and runs no handler.
func (r *Rules) InspectLetter(letter *port.Letter) []persist.Finding {
	if isDeletion(letter) {
		return nil
	}
	var stored *schema.Component
	var err error
	name, storedAs := letter.Type, letter.Type
	if job := r.durableJobOf(letter); job != nil {
		_, err = job.decodeLetter(letter)
		stored, storedAs = job.input, job.Name
	} else if kind, _, decodeErr := r.decodeLetter(letter); kind != nil {
		stored, name, err = kind.Component, kind.Name, decodeErr
	} else {
		return []persist.Finding{{Outcome: persist.Unknown, Name: letter.Type}}
	}
	switch from := persist.Origin(stored, storedAs, letter.Version, letter.Types); {
	case err != nil:
		return []persist.Finding{{Outcome: persist.Refused, Name: name, Detail: err.Error()}}
	case from != "":
		return []persist.Finding{{Outcome: persist.Migrated, Name: name, Detail: from}}
	}
	return nil
}
