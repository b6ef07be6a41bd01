// Arena is a small persistent RPG: form a party, clear the crypt, carry its loot home, and climb the leaderboard.
// README.md says how to run it, as one world or as two. Each file holds one topic, with its components, commands and systems.
package main

import (
	"embed"
	"io/fs"
	"time"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/server"
)

//go:embed web
var files embed.FS

var page, _ = fs.Sub(files, "web")

// options are for the server and the tests alike.
var options = server.Options{
	server.Client(page),
	server.Default("guests", "true"),
	server.Default("rename", "true"),
	server.Default("spawn-spread", "4000"),
	server.Default("view-radius", "40000"),
}

func main() { server.Main(install, append(options, server.Command("both", bothHelp, serveBoth))...) }

// settings are read from the [game] table of the configuration file.
type settings struct {
	Duels        bool          // players can hurt each other outside the camp
	MonsterEvery time.Duration // how often each lair replaces a monster
}

func install(g *game.Game) {
	s := game.Settings(g, settings{Duels: true, MonsterEvery: 12 * time.Second})
	installTerrain(g)
	installDoors(g)
	installGates(g)
	installBarricades(g)
	installDeath(g)
	installCombat(g, s.Duels)
	installMonsters(g, s.MonsterEvery)
	installHunting(g)
	installItems(g)
	installLoot(g)
	installShares(g)
	installChest(g)
	installParties(g)
	installInvitations(g)
	installChat(g)
	installCloak(g)
	installCrypt(g)
	installHomes(g)
	installLeaderboard(g)
	installPrizes(g)
	installMail(g)
	installMarket(g)
	installFerry(g)
}
