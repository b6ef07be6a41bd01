package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/server"
)

const bothHelp = "Serve the mainland and the isle: both POSTGRES-URL [flags of serve] [-- flags for the isle alone]"

// serveBoth runs two servers in one process, which is handy for trying them. They share nothing but the database.
func serveBoth(ctx context.Context, args []string, stdout io.Writer) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return errors.New("give the URL of a PostgreSQL database first, as in: both postgres://localhost/arena")
	}
	shared, own := args[1:], []string{}
	if i := slices.Index(shared, "--"); i >= 0 {
		shared, own = shared[:i], shared[i+1:]
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error)
	for _, flags := range [][]string{
		{"--world=" + mainWorld},
		slices.Concat([]string{"--world=" + isleWorld, "--listen=127.0.0.1:7782", "--admin-listen=127.0.0.1:7783"}, own),
	} {
		go func() {
			defer stop() // when one world ends, so does the other
			ended <- server.Run(ctx, slices.Concat([]string{"serve", "--database=" + args[0]}, shared, flags), stdout, os.Stderr, install, options...)
		}()
	}
	return errors.Join(<-ended, <-ended)
}
