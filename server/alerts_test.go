package server_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestPromtoolAcceptsTheAlertsAndEachFires(t *testing.T) {
	t.Parallel()
	promtool := testkit.Need(t, "promtool")
	for _, args := range []string{"check rules --lint-fatal ../deploy/alerts.yml", "test rules testdata/alerts_test.yml"} {
		if output, err := exec.Command(promtool, strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Errorf("promtool %s: %v\n%s", args, err, output)
		}
	}
}

func TestTheAlertsNameSeriesThatAServerGives(t *testing.T) {
	t.Parallel()
	type fraction struct{ Value float64 }
	type vault struct{ Gold int64 }
	faulty := program{install: func(g *game.Game) { // since a labelled counter appears when it first counts
		game.Resource[fraction](g, "fraction", game.Saved)
		g.System(game.Simulate, "divide", func(t *game.Tick) { f := game.EditResource[fraction](t); f.Value /= f.Value })
		g.System(game.Simulate, "fail", func(*game.Tick) { panic("a bug") })
		game.Resource[vault](g, "gold", game.Saved, game.Holds(func(v vault, goods *game.Goods) { goods.Add("gold", v.Gold) }))
		g.System(game.Simulate, "forge", func(t *game.Tick) { game.EditResource[vault](t).Gold++ })
	}}
	world := faulty.serve(t, "--backup-every=1h")
	var metrics string
	testkit.Eventually(t, "the faults to be counted", func() bool {
		metrics, _ = get(t, 200, world.operate+"/metrics")
		return strings.Contains(metrics, `unbalanced_total{`) && strings.Contains(metrics, `name="fraction"`)
	})

	rules := testkit.ReadSource(t, "deploy/alerts.yml")
	expressions := strings.Join(regexp.MustCompile(`expr: .*`).FindAllString(rules, -1), "\n")
	found := regexp.MustCompile(`\b([a-z]+_[a-z_]+(?:\{[^}]*\})?)(\[)?`).FindAllStringSubmatch(regexp.MustCompile(`\{(job|source)=.*?"\}`).ReplaceAllString(expressions, ""), -1)
	if len(found) < strings.Count(rules, "- alert:") {
		t.Fatalf("found only the series %q", found)
	}
	for _, series := range found {
		if !regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series[1]) + `[ {]`).MatchString(metrics) {
			t.Errorf("the server gives no %s", series[1])
		}
	}
}
