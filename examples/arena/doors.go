package main

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

// A door is an object of the class "door", whose property "to" names a map.
// Whoever steps on it arrives at that map's object "from field", "from crypt" or "from home".
func installDoors(g *game.Game) {
	g.System(game.Simulate, "doors", func(t *game.Tick) {
		for player := range t.Players(game.Without[dead]()) {
			here := mapAt(t, t.At(player))
			for _, door := range here.Objects("door") {
				if door.Passed(t, player) {
					travel(t, player, spaceBehind(t, player, door))
					break
				}
			}
		}
	})
}

// spaceBehind returns the space that a door leads to, which differs from player to player.
func spaceBehind(t *game.Tick, player ecs.Entity, door tiles.Object) ecs.Entity {
	switch door.Properties.Text("to") {
	case cryptMap.Name():
		return cryptFor(t, player)
	case homeMap.Name():
		return homeFor(t, player)
	}
	return 0
}

func travel(t *game.Tick, player, space ecs.Entity) {
	from, to := mapAt(t, t.At(player)), mapAt(t, ecs.Position{}.In(space))
	if from.Name() == fieldMap.Name() { // if the space goes, the player returns to the last place in the field, which must not be the door
		t.Place(player, landmark(from, "from "+to.Name()).At)
	}
	t.Place(player, landmark(to, "from "+from.Name()).At.In(space))
}
