// Bot walks Alice two metres east and says so, whether or not someone is playing her.
// Run it with: WORLD_PASSWORD=... go run ./examples/bot localhost:7780
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/net/client"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: bot ADDRESS, with Alice's password in WORLD_PASSWORD")
	}
	ctx := context.Background()
	c, err := client.Connect(ctx, os.Args[1], client.Options{Name: "Alice", Password: os.Getenv("WORLD_PASSWORD"), Role: client.Auto})
	check(err)
	start := c.Me().Position
	check(c.Move(ecs.Offset{X: 1}).Wait(ctx))
	_, err = c.Wait(ctx, func(v client.View) bool { return start.To(v.Me.Position).X >= 2000 })
	check(err)
	check(c.Move(ecs.Offset{}).Wait(ctx))
	check(c.Command("say", map[string]string{"text": "I walked two metres"}).Wait(ctx))
	fmt.Println("Alice is at", c.Me().Position, "and my role was", c.Session().Role)
	check(c.Logout(ctx))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
