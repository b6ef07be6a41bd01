package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/store/datatools"
	"github.com/tickworld/tickworld/internal/store/sqlstore"
	"github.com/tickworld/tickworld/internal/tool/check"
)

type checkCommand struct {
	File string `arg:"" optional:"" help:"A backup, to check in place of the world."`
}

func (*checkCommand) Help() string {
	return "It writes nothing, and the world may be running. The exit status is 0 only if nothing would be refused."
}

func (c *checkCommand) Run(ctx context.Context, s *config.Settings, p *Program) error {
	rules, err := p.Build(s.World, s.Game())
	if err != nil {
		return err
	}
	where, url, start := cmp.Or(c.File, s.Data), "", check.Start{TickRate: s.TickRate, Trial: p.Trial}
	if s.Database != "" && c.File == "" {
		where, url, start.World = "the database", s.Database, s.World
	}
	saves, err := datatools.Read(ctx, where, url)
	if err != nil {
		return err
	}
	defer saves.Close()
	if err := p.CheckOwner(where, saves.Game, s.AdoptFrom); err != nil {
		return err
	}

	fmt.Fprintf(p.Stdout, "Checking %s\n", where)
	if saves.Format < sqlstore.Format {
		fmt.Fprintf(p.Stdout, "Serving it will update its format from %d to %d, which older releases refuse.\n", saves.Format, sqlstore.Format)
	}
	sometimes := rate.Sometimes{Interval: 2 * time.Second}
	report, err := check.Run(ctx, rules.Rules(), saves, start, func(done, total int) {
		sometimes.Do(func() { fmt.Fprintf(p.Stderr, "%d of %d\n", done, total) })
	})
	if err != nil {
		return fmt.Errorf("cannot read all of %s: %w", where, err)
	}
	report.Print(p.Stdout)
	if report.Refused > 0 {
		return fmt.Errorf("this build would refuse %d of the stored values and types", report.Refused)
	}
	fmt.Fprintln(p.Stdout, "Nothing would be refused.")
	return nil
}
