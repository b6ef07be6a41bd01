package main

import (
	"context"
	"regexp"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestBothAsksForADatabase(t *testing.T) {
	testkit.Contains(t, serveBoth(t.Context(), []string{"--guests"}, t.Output()).Error(), "URL of a PostgreSQL database")
}

func TestTwoWorldsInChromium(t *testing.T) {
	const token = "a-token-for-this-test-alone"
	anyPorts := []string{"--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0"}
	args := append([]string{testkit.Postgres(t), "--data=" + t.TempDir(), "--auth=open", "--admin-token=" + token, "--log-level=error",
		"--spawn=0,26000,0", "--spawn-spread=0"}, anyPorts...) // on the mainland's jetty
	var printed testkit.Output
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- serveBoth(ctx, append(append(args, "--"), anyPorts...), &printed) }()
	defer func() {
		stop()
		testkit.Must(t, <-ended)
	}()
	at := func(verb string) [][]string {
		return regexp.MustCompile(verb+` at +(http://[\d.:]+)`).FindAllStringSubmatch(printed.String(), -1)
	}
	testkit.Eventually(t, "both worlds to start", func() bool { return len(at("Operate")) == 2 })
	testkit.RunBrowser(t, testkit.Script{File: "both.test.js", Env: map[string]string{"ARENA": at("Play")[0][1], "ADMIN": at("Operate")[0][1], "TOKEN": token}})
}
