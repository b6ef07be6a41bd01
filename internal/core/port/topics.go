package port

// The limits of topics. They keep a publication within one notification of PostgreSQL.
const (
	MaxEventBytes = 4 << 10 // bytes of JSON
	MaxTopicBytes = 200     // bytes
)

// Publication is an event on its way to the subscribers of a topic in other worlds.
type Publication struct {
	Topic string
	Event string // its name
	Shape string // a digest of its type, which may be another in a world of another release
	Data  []byte // JSON
}

// Weight is how much of a rate limit or a queue a publication takes: one for each 512 bytes, rounded up.
func (p *Publication) Weight() int { return (len(p.Topic) + len(p.Data) + 511) / 512 }

// Notifications is what a world has heard from the others. None of it is stored, and any may be lost.
type Notifications struct {
	Events  []Publication `json:",omitempty"` // each world's in order
	Letters []Address     `json:",omitempty"` // who has a new letter in the store
	Missed  bool          `json:",omitempty"` // some are known to be lost
}
