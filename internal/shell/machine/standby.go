package machine

import (
	"time"

	"github.com/tickworld/tickworld/internal/core/port"
)

const (
	// StandbyPoll is the time between a standby's looks at the process that it is to follow.
	StandbyPoll = 50 * time.Millisecond

	// A live world whose connections drop has them back sooner than this.
	maxAbsence = 2 * time.Second

	// The standby knows nothing of the time between two looks, so a long gap counts for no more than this.
	maxCredit = 5 * StandbyPoll
)

// Decision is what a standby does next.
type Decision int

// The decisions.
const (
	KeepWaiting Decision = iota
	TakeOver
	CheckAgain // another process has taken the world, and may store what this build cannot read
)

// Standby decides when a process that waits for a world may take it.
type Standby struct {
	lease  time.Duration
	last   port.Incumbent
	seenAt time.Time // zero after a look that failed

	absent, lapsed time.Duration // how long the incumbent has been seen to lack its connection, and its lease
}

// NewStandby begins to wait for an incumbent. The lease is the one that the standby itself would have.
func NewStandby(incumbent port.Incumbent, lease time.Duration) *Standby {
	return &Standby{lease: lease, last: incumbent}
}

// Observe takes the result of a look. Time counts against the incumbent only while the standby has kept
// its own connection, since an outage of the database cuts off both.
func (s *Standby) Observe(now time.Time, h port.Incumbent, err error) Decision {
	if err != nil {
		s.seenAt = time.Time{}
		return KeepWaiting
	}
	last, credit := s.last, min(now.Sub(s.seenAt), maxCredit)
	unbroken := !s.seenAt.IsZero() && h.SeenOver == last.SeenOver && h.LeaseUntil == last.LeaseUntil // a renewal shows a connection too
	s.last, s.seenAt = h, now
	if s.absent += credit; !unbroken || h.Listening || last.Listening {
		s.absent = 0
	}
	// A machine that loses power leaves its connections open, and so does a frozen process.
	if s.lapsed += credit; !unbroken || h.Leased || last.Leased {
		s.lapsed = 0
	}
	switch {
	case h.LeaseUntil == 0:
		return TakeOver
	case h.Epoch != last.Epoch:
		return CheckAgain
	case s.absent >= maxAbsence || s.lapsed >= s.lease:
		return TakeOver
	}
	return KeepWaiting
}
