package protocol

// Destination is the part of an [Error] or a [Bye] that names the world to which the player is bound.
//
// With [Moved], a client sends the same login, resume or attach to that address. With [ByeMoved] it resumes there,
// or where it is if there is no address. With [WorldDown] it tries again where it is.
type Destination struct {
	World   string `json:"world,omitempty"`
	Address string `json:"address,omitempty"` // the http or https URL of its page; its socket is at /ws beneath that
}
