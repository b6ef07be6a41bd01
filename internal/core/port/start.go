package port

import (
	"time"

	"github.com/tickworld/tickworld/ecs"
)

// Start is all that a run begins with.
type Start struct {
	Settings Settings
	Stored   Stored
	Worlds   Directory `json:",omitempty"`
	Trial    bool      `json:",omitempty"` // under "world dev": misuse is logged, and shapes are neither checked nor remembered
	Build    string    `json:",omitempty"` // names the program and its page, for clients
	Seed     uint64
	Now      int64 // Unix milliseconds
}

// Settings are those of the server that bear on the core. The flags of the same names explain each.
type Settings struct {
	TickRate          int
	RejectDuplicates  bool
	MaxPlayers        int `json:",omitempty"` // 0 is no limit
	MaxQueue          int `json:",omitempty"` // how many may wait for a seat
	LoginTimeout      time.Duration
	HeartbeatTimeout  time.Duration
	StaleAfter        time.Duration
	Grace             time.Duration
	SaveEvery         time.Duration
	SaveGap           time.Duration
	HistoryEvery      time.Duration `json:",omitempty"` // 0 keeps no history
	ViewRadius        int64
	MaxVisible        int
	MaxVisiblePlayers int
	Spawn             ecs.Position
	SpawnSpread       int64
	Speed             int64
	Flying            bool `json:",omitempty"`
	MaxRewind         time.Duration
	CooldownWait      time.Duration
	LoginRate         int
	GuestRate         int
	ResumeRate        int
	MessageRate       int
}

// DefaultSettings returns the settings of a server that was given none.
func DefaultSettings() Settings {
	return Settings{
		TickRate:          20,
		LoginTimeout:      10 * time.Second,
		HeartbeatTimeout:  15 * time.Second,
		StaleAfter:        30 * time.Second,
		Grace:             time.Minute,
		SaveEvery:         time.Second,
		SaveGap:           200 * time.Millisecond, // with two ticks to fetch it, a letter reaches another world within 0.3 s
		HistoryEvery:      10 * time.Minute,
		ViewRadius:        100_000,
		MaxVisible:        4000,
		MaxVisiblePlayers: 500,
		SpawnSpread:       20_000,
		Speed:             5000,
		MaxRewind:         400 * time.Millisecond,
		CooldownWait:      100 * time.Millisecond,
		LoginRate:         60,
		GuestRate:         30,
		ResumeRate:        30,
		MessageRate:       120,
	}
}

// TickLength is the time that one tick stands for.
func (s *Settings) TickLength() time.Duration { return time.Second / time.Duration(s.TickRate) }

// Ticks is the number of ticks that cover d.
func (s *Settings) Ticks(d time.Duration) uint64 {
	rate := time.Duration(s.TickRate)
	d = max(d, 0)
	return uint64(d/time.Second*rate + (d%time.Second*rate+time.Second-1)/time.Second)
}

// WholeTicks is the number of ticks that fit in d.
func (s *Settings) WholeTicks(d time.Duration) uint64 { return uint64(d / s.TickLength()) }

// Backlog counts one connection's messages that are waiting to be handled.
type Backlog struct{ messages, bytes int }

// Add counts a message, and reports whether the backlog is still within its bounds.
// They hold a full burst of the message rate, unless the messages are huge.
func (b *Backlog) Add(m *Message, messageRate int) bool {
	const minMessages, maxBytes = 1024, 1 << 20
	b.messages++
	b.bytes += m.Size()
	return b.messages <= max(minMessages, 6*messageRate) && b.bytes <= maxBytes
}

// Remove stops counting a message.
func (b *Backlog) Remove(m *Message) {
	b.messages--
	b.bytes -= m.Size()
}
