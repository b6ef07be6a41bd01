// Bench measures what a player costs. It builds real servers, plays them over loopback, and reports
// the medians beside those of a server that does nothing. It needs Linux. See docs/reference/performance.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Load        []string      `default:"rpg,plaza" enum:"rpg,goods,plaza" help:"The loads to measure. goods is rpg with its gold and items declared."`
	Players     int           `default:"500" help:"Players in each run."`
	Churn       int           `help:"Players who log out each second, and then in again."`
	Subprotocol string        `default:"world.v2" enum:"world.v2,json" help:"What clients ask for."`
	Runs        int           `default:"3" help:"Runs of each load."`
	WarmUp      time.Duration `default:"3s" help:"How long all play before a run is measured."`
	Duration    time.Duration `default:"10s" help:"How long a run is measured."`
	Patience    time.Duration `default:"10s" help:"How much longer a run may go on, to show that it was played."`
	Serial      bool          `help:"Play as long again under a CPU profile, to find the share of the CPU that must be on one core."`
	Pin         bool          `default:"true" negatable:"" help:"Give the server the first core and the clients the rest, with taskset."`
}

func (o *options) Validate() error {
	switch {
	case o.Players < 2*witnesses:
		return fmt.Errorf("--players must be at least %d", 2*witnesses)
	case o.Churn < 0 || o.Churn > o.Players/4:
		return errors.New("--churn must be from 0 to a quarter of --players")
	case o.Runs < 1 || o.Duration <= 0:
		return errors.New("--runs and --duration must be above 0")
	case o.Pin && runtime.NumCPU() < 2:
		return errors.New("there is only one core: use --no-pin")
	}
	return nil
}

func main() {
	var o options
	cli := kong.Parse(&o, kong.Description("Measures what a player costs a server, over loopback."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cli.FatalIfErrorf(run(ctx, o, os.Stdout))
}

func run(ctx context.Context, o options, out io.Writer) error {
	chosen := []load{floor}
	for _, name := range o.Load {
		chosen = append(chosen, loads[name])
	}
	folder, err := build(ctx, chosen)
	if err != nil {
		return err
	}
	if o.Pin {
		cores := fmt.Sprint("1-", runtime.NumCPU()-1)
		if _, err := output(exec.Command("taskset", "-apc", cores, fmt.Sprint(os.Getpid()))); err != nil {
			return fmt.Errorf("%w (--no-pin does without)", err)
		}
	}
	results := make([][]result, len(chosen))
	for range o.Runs { // the loads take turns, so that a busy minute falls on all alike
		for i, l := range chosen {
			r, err := measure(ctx, o, l, folder)
			if err != nil {
				return fmt.Errorf("%s: %w", l.name, err)
			}
			results[i] = append(results[i], r)
		}
	}
	return report(out, o, chosen, results)
}

// build returns the folder of the programs. The worlds go there too, since /tmp may not be a disk.
func build(ctx context.Context, chosen []load) (string, error) {
	root, err := output(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return "", err
	}
	folder := filepath.Join(root, "bin", "bench")
	command := exec.CommandContext(ctx, "go", "-C", root, "build", "-o", folder+"/")
	for _, l := range chosen {
		command.Args = append(command.Args, "./"+l.program)
	}
	_, err = output(command)
	return folder, err
}

func output(command *exec.Cmd) (string, error) {
	var complaint strings.Builder
	command.Stderr = &complaint
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, &complaint)
	}
	return strings.TrimSpace(string(text)), nil
}

func report(out io.Writer, o options, chosen []load, results [][]result) error {
	fmt.Fprintf(out, "%d players, %d leaving a second; for each player, the median of %d runs of %v\n", o.Players, o.Churn, o.Runs, o.Duration)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "load\tsubprotocol\tCPU µs/s\trange\tover floor\tmemory KiB\tsent B/s\tupdates/s\tdisk B/s")
	cpu := func(r result) float64 { return r.cpu * 1e6 }
	for i, runs := range results {
		cpus, overFloor := sorted(runs, cpu), "-"
		if least := median(sorted(results[0], cpu)); least > 0 { // the kernel counts in hundredths of a second
			overFloor = fmt.Sprintf("%.2f", median(cpus)/least)
		}
		fmt.Fprintf(table, "%s\t%s\t%.0f\t%.0f-%.0f\t%s\t%.1f\t%.0f\t%.1f\t%.0f\n", chosen[i].name, runs[0].subprotocol,
			median(cpus), cpus[0], cpus[len(cpus)-1], overFloor,
			median(sorted(runs, func(r result) float64 { return r.memory / 1024 })),
			median(sorted(runs, func(r result) float64 { return r.bytes })),
			median(sorted(runs, func(r result) float64 { return r.updates })),
			median(sorted(runs, func(r result) float64 { return r.disk })))
	}
	for i, runs := range results {
		if shares := sorted(runs, func(r result) float64 { return r.serial }); o.Serial && chosen[i].isGame() {
			fmt.Fprintf(table, "%s: %.0f%% of the CPU is serial (%.0f-%.0f)\n", chosen[i].name, median(shares), shares[0], shares[len(shares)-1])
		}
	}
	return table.Flush()
}

func sorted(runs []result, figure func(result) float64) (figures []float64) {
	for _, r := range runs {
		figures = append(figures, figure(r))
	}
	slices.Sort(figures)
	return figures
}

func median(sorted []float64) float64 { return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2 }
