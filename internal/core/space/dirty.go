package space

import "github.com/tickworld/tickworld/internal/core/entity"

// The dirty flags of this package.
const (
	Posed       = entity.NextFlag << iota // it walked, stopped or was placed, perhaps to no effect
	Steady                                // and all it did was repeat its last stride, which clients work out by themselves
	Moved                                 // it is somewhere else; known once movement is settled
	Jumped                                // and did not walk there
	HomeChanged                           // see [Map.Home]
	outlook                               // its anchor has jumped
	Rewatched                             // what it watches differs, which changes its own view and no other
	NextFlag                              // the first that the next package may use

	// Sight is any flag that says that both who sees an entity and what it sees may differ.
	Sight = entity.Visibility | outlook
)
