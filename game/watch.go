package game

import "github.com/tickworld/tickworld/ecs"

// Watch makes a player see an entity wherever that is, even hidden, in another space or nowhere, and
// be sent its [Watchers] components. A player always watches the space that it is in.
//
// A watch lasts while it has any reason, so rules that each name their own, such as "party" and "fog", do not
// end each other's. To name none is to give the reason "". To give a reason again changes nothing.
//
// A watch also ends when either side leaves the world, as at a lost connection, and is not saved:
// renew it in [Game.OnJoin].
func (t *Tick) Watch(player, e ecs.Entity, reasons ...string) {
	viewer, target := sessionOf(t, player).Slot(), t.entities().MustFind(e)
	for _, reason := range orUnnamed(reasons) {
		t.world().Space.Watches.Set(viewer, target, reason, true)
	}
}

// Unwatch takes reasons away from a watch, if it has them, and ends it if they were its last.
// To name none takes away only the reason "".
func (t *Tick) Unwatch(player, e ecs.Entity, reasons ...string) {
	viewer, foundViewer := t.entities().Find(player)
	if target, found := t.entities().Find(e); found && foundViewer {
		for _, reason := range orUnnamed(reasons) {
			t.world().Space.Watches.Set(viewer, target, reason, false)
		}
	}
}

func orUnnamed(reasons []string) []string {
	if len(reasons) == 0 {
		return []string{""}
	}
	return reasons
}
