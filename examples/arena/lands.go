package main

import (
	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/game/tiles"
)

// The names of the two worlds, as --world gives them.
const (
	mainWorld = "main"
	isleWorld = "isle"
)

// The maps are made in Tiled. They lie among the page's files, since the page draws from them too.
var (
	fieldMap = tiles.MustLoad(files, "web/maps/field.tmj")
	isleMap  = tiles.MustLoad(files, "web/maps/isle.tmj")
	cryptMap = tiles.MustLoad(files, "web/maps/crypt.tmj")
	homeMap  = tiles.MustLoad(files, "web/maps/home.tmj")

	mainland, isle = newLand(fieldMap), newLand(isleMap)
)

// land is a world's open country. Each has its own camp, chest and market; the crypt and the homes are on the mainland.
type land struct {
	*tiles.Map
	atlas       tiles.Atlas
	camp, jetty tiles.Object
}

func newLand(m *tiles.Map) *land {
	return &land{m, tiles.Atlas{m, cryptMap, homeMap}, landmark(m, "camp"), landmark(m, "jetty")}
}

// landIn returns a world's land. A world of any other name is a mainland too, though the ferry does not call there.
func landIn(world string) *land {
	if world == isleWorld {
		return isle
	}
	return mainland
}

func landOf(t *game.Tick) *land { return landIn(t.World()) }

// mapAt returns the map of the space that a position is in.
func mapAt(t *game.Tick, at ecs.Position) *tiles.Map { return landOf(t).atlas.At(t, at) }
