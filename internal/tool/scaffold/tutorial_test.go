package scaffold_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

// A step of the tutorial is a whole file, or a diff of one, under a comment that names the file.
var step = regexp.MustCompile("(?s)<!-- tutorial: (\\S+) -->\n```(\\w+)\n(.*?)```")

func TestTheTutorial(t *testing.T) {
	t.Parallel()
	game := newGame(t)
	steps := step.FindAllStringSubmatch(in(t, testkit.Root()).read("docs/guide/tutorial.md"), -1)
	server := game.dev(testkit.Build(t, "./cmd/world"))
	follow := func(extension, says string) {
		earlier := len(server.Log())
		for _, match := range steps {
			if name, language, text := match[1], match[2], match[3]; strings.HasSuffix(name, extension) {
				if language == "diff" {
					text = patched(t, game.read(name), text)
				}
				game.write(name, text)
			}
		}
		server.Await("world dev to say "+says, func() bool { return strings.Contains(server.Log()[earlier:], says) })
	}
	testkit.RunBrowser(t, testkit.Script{File: "tutorial.test.js", Env: map[string]string{"PAGE": "http://" + server.Addr}, Actions: map[string]func(){
		"writeTheRule": func() { follow(".go", "running after") },
		"showIt":       func() { follow(".js", "reloaded the page") },
	}})
	mentions(t, game.read("web/bindings.js"), "buyBoots")
	game.passes("TestBootsAreSeenAndOutlastACrash")

	server.Stop()
	game.write("boots.go", regexp.MustCompile(`.*t\.Burn.*\n`).ReplaceAllString(game.read("boots.go"), ""))
	output, _ := game.try("go", "test", "-vet=off", "-run=TestExplore")
	mentions(t, output, `3 "coins" went missing`)
	mentions(t, output, `("buyBoots", nil)`)
}

func patched(t *testing.T, text, diff string) string {
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
		}
	}
	mentions(t, text, before.String())
	return strings.Replace(text, before.String(), after.String(), 1)
}
