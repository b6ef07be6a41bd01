package simulation

import (
	"errors"
	"time"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell/machine"
	"github.com/tickworld/tickworld/internal/store/memstore"
	"github.com/tickworld/tickworld/net/protocol"
)

var errDown = errors.New("the database did not answer")

// database is the rig's store, and the books that the checks keep on it.
type database struct {
	*memstore.Store
	books
}

// attempt is one call to the store for a task of the machine's. It has a way there and a way back.
type attempt struct {
	*process
	task    *machine.Task
	loading *memstore.Loading
}

func (p *process) attempt(task *machine.Task) {
	a := &attempt{process: p, task: task}
	p.machine.Attempt(p.clock(), task)
	a.after(p.delay(), func() {
		switch work := task.Work.(type) {
		case *machine.Commit:
			batches := 0
			if p.fault(0.01) {
				batches = 1 + p.rand.IntN(8)
				p.count("slow checkpoint")
			}
			a.write(work.Checkpoint, batches)
		case *machine.Load:
			a.loading = p.Writer.Load(work.Load)
			a.load(work)
		case *machine.Fetch:
			a.answer(p.transact(func() error { work.Fetched = p.db.Fetch(work.Fetch); return nil }))
		case *machine.Sweep:
			a.answer(p.transact(func() error { work.Swept = p.sweep(work.Sweep); return nil }))
		case *machine.ReserveIDs:
			a.answer(p.transact(func() error { work.Block = p.db.ReserveIDs(); return nil }))
		case *machine.Query:
			a.query(work)
		case *machine.RankStored:
			a.rankStored(work)
		default:
			p.fail("set-up", "the simulation cannot do a %T", work)
		}
	})
}

// after takes the attempt's next step, unless its deadline comes first.
func (a *attempt) after(delay time.Duration, step func()) {
	if left := a.machine.Deadline(a.task).Sub(a.clock()); delay >= left {
		delay, step = left, func() {
			a.count("attempt interrupted")
			a.finish(errDown)
		}
	}
	a.later(delay, step)
}

func (a *attempt) answer(err error) { a.after(a.delay(), func() { a.finish(err) }) }

func (a *attempt) finish(err error) {
	if a.loading != nil && !a.cutOff() {
		a.loading.Close()
	}
	if err != nil {
		switch a.task.Work.(type) {
		case *machine.Commit:
			a.count("checkpoint failed")
		case *machine.Fetch:
			a.count("fetch failed")
		case *machine.ReserveIDs:
			a.count("reserving ids failed")
		}
	}
	if wait, again := a.machine.Finish(a.clock(), a.task, err); again {
		a.later(wait, func() { a.attempt(a.task) })
	}
	a.obey()
}

// write reports progress for each batch, soon enough that it must be left to finish, and then commits.
func (a *attempt) write(c *port.Checkpoint, batches int) {
	if batches == 0 || a.cutOff() {
		a.answer(a.transact(func() error { return a.commit(c) }))
		return
	}
	a.machine.Progress(a.clock(), a.task)
	delay := a.upTo(a.saveTimeout / 3)
	a.check(a.machine.Deadline(a.task).After(a.clock().Add(delay)), "slow progress finishes", "checkpoint %d is to be interrupted", c.Number)
	a.later(delay, func() { a.write(c, batches-1) })
}

func (p *process) commit(c *port.Checkpoint) error {
	if p.Writer.Current() && c.Number > p.db.Worlds[p.world].Checkpoint {
		p.auditCommit(p.saving[c.Number])
		return nil
	}
	err := p.Writer.Commit(c)
	if err == nil {
		p.count("checkpoint repeated")
	}
	return err
}

// load tries for the claim for as long as the store waits for another world.
func (a *attempt) load(work *machine.Load) {
	var done bool
	err := a.transact(func() (err error) {
		holder := a.db.Owners[work.Load.Player]
		held := holder.Current()
		if work.Loaded, done, err = a.loading.Try(); held && !holder.Current() {
			a.count("world fenced")
		}
		return err
	})
	if err == nil && !done {
		a.after(a.poll(), func() { a.load(work) })
		return
	}
	if err == nil && work.Loaded.Result == port.Found && a.loading.Request != nil {
		a.count("hop")
	}
	a.answer(err)
}

func (p *process) verify(check port.Check) {
	var result port.AuthResult
	if p.transact(func() error { result = p.judgeCredentials(check); return nil }) != nil {
		written := result.Change != "" && result.Code == ""
		p.unsure[check.Conn] = result.Generation
		result = port.AuthResult{Conn: check.Conn, Code: protocol.SaveUnavailable, RetryAfter: 1000}
		if account.IsChange(check.Type) {
			result.Change, result.Player, result.Unsure = check.Type, check.Player, written || p.chance(0.5)
		}
		if result.Unsure {
			p.count("change of unknown outcome")
		}
		p.count("check failed")
	}
	p.later(p.delay(), func() {
		p.Inbox.AuthResults = append(p.Inbox.AuthResults, result)
		switch c := p.clientOn(check.Conn); {
		case result.Code != "":
		case c != nil:
			c.generation = result.Generation
		case result.Change != "":
			p.count("change outlived its connection")
		}
	})
}

func (p *process) listen() {
	if p.listening || p.cutOff() {
		return
	}
	if rows := p.Writer.Notices(); rows != nil {
		p.listening = true
		p.later(p.delay(), func() {
			for _, row := range rows {
				if p.Inbox.Notices = append(p.Inbox.Notices, row.Notice); row.Release && row.Expires.Before(p.clock()) {
					p.count("notice late")
				}
			}
			p.inInbox = rows
		})
	}
}
