package dev_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/net/client"
)

func TestAPlayerOutlastsEachKindOfRestart(t *testing.T) {
	t.Parallel()
	s := newStudio(t, "--config", "world.toml", "--spawn-spread=0", "--csharp", "../Game.cs")
	s.write("web/bindings.js", staleBindings)
	s.write("types.d.mts", staleBindings)
	const enginesOwn = "third_party/tickworld/bindings.js"
	must(t, os.MkdirAll(s.path("third_party/tickworld"), 0o755))
	s.write(enginesOwn, staleBindings)
	s.write("world.toml", "")
	s.write("main.go", s.read("main.go")+"\nvar _ = unwritten")
	go func() { // since Start waits for a build that serves
		for t.Context().Err() == nil && !strings.Contains(s.Log(), "does not compile, so nothing runs") {
			time.Sleep(10 * time.Millisecond)
		}
		os.WriteFile(s.path("more.go"), []byte("package main\nvar unwritten int"), 0o644)
	}()
	s.start()

	alice, err := client.Connect(t.Context(), s.URL(), client.Options{Name: "Alice"})
	must(t, err)
	defer alice.Close()
	alice.Move(ecs.Offset{X: 1})
	testkit.Eventually(t, "Alice to walk", func() bool { return alice.Me().Position != ecs.At(0, 0, 0) })
	must(t, alice.Move(ecs.Offset{}).Wait(t.Context()))
	stood := alice.Me().Position
	hears := func(want string) {
		t.Helper()
		testkit.Eventually(t, "Alice to hear "+want, func() bool {
			var got string
			return alice.Command("greet", nil).Result(t.Context(), &got) == nil && got == want
		})
		if at := alice.Me().Position; at != stood {
			t.Errorf("Alice stood at %v, and is at %v", stood, at)
		}
	}

	s.expect("no such setting", func() { s.write("world.toml", "[game]\nprefix = '!'") })
	hears("hello world")
	s.edit("world.toml", running, "prefix", "suffix")
	hears("hello world!")
	mentions(t, s.read("../Game.cs"), "Suffixed")

	const endless = `g.OnStart(func(*game.Tick) { println("for ever"); select {} })`
	s.edit("main.go", "for ever", "// more", endless)
	s.edit("main.go", running, endless, `game.Event[struct{ Fanfare int }](g, "cheer")`)
	mentions(t, s.read("../Game.cs"), "Fanfare")
	mentions(t, s.read("types.d.mts"), "Fanfare")
	_, served := s.Get("/bindings.js")
	mentions(t, served, "Fanfare")
	if s.read(enginesOwn) != staleBindings {
		t.Error("the game's bindings were written into its copy of the engine")
	}

	s.edit("web/name.txt", running, "world", "moon") // which is in the page's folder, and which the rules read
	hears("hello moon!")

	s.expect("does not compile", func() {
		s.write("more.go", "package main\nimport _ \""+module+"/later\"\nvar unwritten int")
		s.write("web/name.txt", "sun")
	})
	s.expect(running, func() {
		must(t, os.Mkdir(s.path("later"), 0o755))
		s.write("later/later.go", "package later\nimport (\"os\"; \"time\")\n"+
			`func init() { go func() { for ; ; time.Sleep(10 * time.Millisecond) { if os.Remove(".crash") == nil { panic("too late") } } }() }`)
	})
	hears("hello sun!")
	s.expect("The game has stopped, so the last good build is running.\n\npanic: too late", func() { s.write(".crash", "") })
	hears("hello moon!")
}
