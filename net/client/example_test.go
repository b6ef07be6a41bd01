package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
	"github.com/tickworld/tickworld/net/protocol"
)

// address is that of a server, such as "localhost:7780".
var address string

func Example() {
	ctx := context.Background()
	bob, err := client.Connect(ctx, address, client.Options{Name: "Bob", Password: "correct horse"})
	if err != nil {
		log.Fatal(err)
	}
	defer bob.Close()
	alice, err := client.Connect(ctx, address, client.Options{Name: "Alice", Password: "battery staple"})
	if err != nil {
		log.Fatal(err)
	}
	defer alice.Close()

	for range 2 {
		err := alice.Command("give", map[string]any{"to": bob.Session().ID, "coins": 60}).Wait(ctx)
		if refused, ok := errors.AsType[*client.Error](err); ok {
			fmt.Println("refused:", refused.Code)
		} else if err != nil {
			log.Fatal(err)
		}
	}
	type Wallet struct{ Coins int }
	fmt.Println(client.Component[Wallet](alice.Me(), "wallet"))
}

// The example needs a server, so it is run from here and not by an Output comment.
func TestExample(t *testing.T) {
	address = testkit.Start(t, "--auth=password").Addr
	printed, err := os.Create(t.TempDir() + "/printed")
	must(t, err)
	defer printed.Close()
	stdout := os.Stdout
	os.Stdout = printed
	Example()
	os.Stdout = stdout
	text, err := os.ReadFile(printed.Name())
	must(t, err)
	equal(t, "the output", string(text), "refused: rejected\n{40} <nil>\n")
}

func TestExampleBot(t *testing.T) {
	s, bot := start(t, "--auth=password"), testkit.Build(t, "./examples/bot")
	heard := make(chan string, 10)
	connect(t, s.URL(), client.Options{Name: "Bob", Password: "bob's password", OnEvent: func(_ *client.Client, e protocol.Event) {
		if e.Name == "said" {
			heard <- string(e.Data)
		}
	}})
	run := func(role string) {
		t.Helper()
		command := exec.CommandContext(within(t), bot, s.Addr)
		command.Env = append(os.Environ(), "WORLD_PASSWORD=correct horse")
		output, err := command.CombinedOutput()
		if err != nil || !strings.HasSuffix(string(output), role+"\n") || !strings.Contains(testkit.Receive(t, heard), "two metres") {
			t.Fatalf("as %s: %v\n%s", role, err, output)
		}
	}
	run("play")
	alice := connect(t, s.URL(), client.Options{Name: "Alice", Password: "correct horse"})
	from := alice.Me().Position
	run("control")
	await(t, alice, "the bot's walk", func(v client.View) bool { return v.Connected && from.To(v.Me.Position).X >= 2000 })
}
