package sim

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickworld/tickworld/internal/core/letters"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/schema"
)

// A durable job is a letter from a world to itself. The work starts when the letter comes back from
// the store, and is deleted by the checkpoint that holds the result's effects.

const (
	jobLetterPrefix = "job/" // no game's letter has a slash in its name
	maxDurableJobs  = MaxJobs / 2
)

// jobLetter is the body of such a letter.
type jobLetter struct {
	ID    string          `json:"id"`
	Input json.RawMessage `json:"input"`
}

// failedResult is the result of a durable job that the game has yet to take.
type failedResult struct {
	job     startedJob
	result  port.JobResult
	retryAt uint64
}

func (r *Rules) hasDurableJobs() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.Jobs)), func(job *Job) bool { return job.Durable })
}

// durableJobOf returns the job that a letter stands for, or nil.
func (r *Rules) durableJobOf(letter *port.Letter) *Job {
	if name, isJob := strings.CutPrefix(letter.Type, jobLetterPrefix); isJob && letter.To.World != "" {
		return r.Jobs[name]
	}
	return nil
}

func (j *Jobs) postDurable(job *Job, input []byte) {
	w := j.world
	body := fmt.Appendf(nil, `{"id":%q,"input":%s}`, j.newID(), input)
	w.Mail.send(&port.Letter{To: port.Address{World: w.Name}, Type: jobLetterPrefix + job.Name, Version: job.input.Version(), Types: job.input.Types(), Body: body, Posted: w.Now})
}

// decodeLetter returns the body of a job's letter, with its input in today's version.
func (j *Job) decodeLetter(letter *port.Letter) (body jobLetter, err error) {
	if err = checkSize(letter); err == nil {
		err = json.Unmarshal(letter.Body, &body)
	}
	var input schema.Upgraded
	if err == nil {
		input, err = j.input.Upgrade(schema.Stored{Version: letter.Version, Types: letter.Types, Data: body.Input})
	}
	if err == nil {
		body.Input, err = j.input.Encode(input.Value)
	}
	return body, err
}

func (j *Jobs) runDurable(job *Job, letter *port.Letter) {
	w := j.world
	switch body, err := job.decodeLetter(letter); {
	case err != nil:
		w.Mail.refuseUnreadable(letter, err)
	case j.durable >= maxDurableJobs || len(j.pending) >= MaxJobs:
		w.Letters.Refuse(letter, time.Second/2)
	default:
		w.Letters.Reserve(letter.ID)
		j.durable++
		j.run(port.Job{Name: job.Name, Input: body.Input, Key: body.ID}, letter.ID)
	}
}

// finishDurable frees the job's place either way, so that results whose handlers fail hold up no other job.
func (j *Jobs) finishDurable(job startedJob, result port.JobResult) {
	w := j.world
	defer w.Mail.markHandling(job.letter)()
	switch {
	case !w.Letters.Reserved(job.letter): // an operator has removed it
	case j.giveResult(job.Job, result) == nil:
		w.Letters.Acknowledge(job.letter)
	default:
		j.failed = append(j.failed, failedResult{job, result, w.Tick + w.Settings.Ticks(letters.RetryAfter)})
	}
}

// RetryResults offers the game again the results whose handlers failed a while ago.
func (j *Jobs) RetryResults() {
	w := j.world
	for len(j.failed) > 0 && j.failed[0].retryAt <= w.Tick {
		next := j.failed[0]
		j.failed = j.failed[1:]
		j.finishDurable(next.job, next.result)
	}
}
