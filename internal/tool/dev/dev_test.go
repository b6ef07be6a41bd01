package dev_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
	"github.com/tickworld/tickworld/internal/tool/dev"
)

func TestAnOpenPageFollowsTheSource(t *testing.T) {
	t.Parallel()
	s := newStudio(t).start()
	code := regexp.MustCompile(`Operate at \S+/#(\w+)`).FindStringSubmatch(s.Log())
	if code == nil || strings.Contains(s.Log(), s.AdminToken()) {
		t.Fatal("want a link that signs in to the dashboard, and no token, in what was printed")
	}
	_, answer := testkit.Fetch(t, "POST", "http://"+s.AdminAddr+"/sign-in", "", "Authorization", "Bearer "+code[1])
	mentions(t, answer, `"token":"`+s.AdminToken())
	testkit.RunBrowser(t, testkit.Script{File: "dev.test.js", Env: map[string]string{"PAGE": "http://" + s.Addr}, Actions: map[string]func(){
		"editThePage": func() {
			s.edit("web/index.html", "reloaded the page", "First", "Second")
			if builds := strings.Count(s.Log(), running); builds != 1 {
				t.Errorf("there were %d builds", builds)
			}
		},
		"breakThePage":  func() { s.edit("web/page.js", "reloaded the page", "const how =", "const how = =") },
		"loseAnImport":  func() { s.edit("web/page.js", "reloaded the page", "= =", "=", "/sdk/tickworld.js", "./lost.js") },
		"fixThePage":    func() { s.edit("web/page.js", "reloaded the page", "./lost.js", "/sdk/tickworld.js") },
		"breakTheRule":  func() { s.edit("main.go", `"<b>hi</b> "`, `"hello "`, `"<b>hi</b> " + 1`) },
		"fixTheRule":    func() { s.edit("main.go", running, `"<b>hi</b> " + 1`, `"hi "`) },
		"spoilTheSaves": func() { s.edit("main.go", "could not load this world", "Coins int", "Coins string", `"hi "`, `"bye "`) },
		"undoThat":      func() { s.edit("main.go", "is up to date", "Coins string", "Coins int", `"bye "`, `"hi "`) },
		"panicAtStart": func() {
			s.edit("main.go", "did not start, so the last good build is running", "// more", `g.OnStart(func(*game.Tick) { panic("no dragons") })`)
		},
		"stop": func() { s.Stop() },
	}})
}

func TestARefusalSaysWhy(t *testing.T) {
	empty := t.TempDir()
	for dir, want := range map[string]string{empty: "holds no Go file", filepath.Join(empty, "none"): "no such file"} {
		mentions(t, fmt.Sprint(dev.Run(t.Context(), []string{dir}, io.Discard)), want)
	}
}

func TestEveryWayOfSavingIsOneChange(t *testing.T) {
	t.Parallel()
	s := newStudio(t).start()
	const name = "web/page.js"
	rename := func(from, to string) { must(t, os.Rename(s.path(from), s.path(to))) }
	for way, save := range map[string]func(){
		"in place": func() { s.write(name, "in place") },
		"vim": func() {
			s.write("web/4913", "")
			s.write("web/.page.js.swp", "swap")
			rename(name, name+"~")
			s.write(name, "vim")
		},
		"jetbrains": func() {
			s.write(name+"___jb_tmp___", "jetbrains")
			rename(name, name+"___jb_old___")
			rename(name+"___jb_tmp___", name)
		},
		"emacs": func() {
			must(t, os.Symlink("someone@host.1", s.path(".#main.go")))
			s.write("web/#page.js#", "draft")
			s.write(name, "emacs")
		},
		"a new folder": func() {
			must(t, os.Mkdir(s.path("web/new"), 0o755))
			s.write("web/new/page.js", "a new folder")
			s.write("main_test.go", "not even Go")
			s.write(name, "a new folder")
		},
	} {
		s.expect("reloaded the page", save)
		if _, served := s.Get("/page.js"); served != way {
			t.Errorf("after a save by %s, the page has %q", way, served)
		}
	}
	_, served := s.Get("/new/page.js")
	mentions(t, served, "a new folder")
	s.Stop()
	if log := s.Log(); strings.Count(log, running) != 1 || strings.Contains(log, "up to date") {
		t.Error("the game was built again")
	}
}
