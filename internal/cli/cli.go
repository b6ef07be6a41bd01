// Package cli is the command line of a game's program. To add a command, add a line to commandLine
// and a type with a Run method.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/tickworld/tickworld/game"
	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/core/sim"
)

// commandLine declares the commands. One that works on a world finds it as serve does: the tag settings
// names the settings that it takes as flags, and unlisted those that it takes but leaves out of its help.
type commandLine struct {
	Serve          serveCommand    `cmd:"" settings:"*" help:"Run the world."`
	Bots           botsCommand     `cmd:"" settings:"config" unlisted:"listen tls-cert" help:"Fill a running world with walking players, and report how it held up."`
	Backup         backupCommand   `cmd:"" settings:"config data" unlisted:"database" help:"Copy a SQLite world, running or not, to a new file."`
	CopyToPostgres copyCommand     `cmd:"" settings:"config data database world" help:"Copy a stopped SQLite world into an empty PostgreSQL database."`
	Replay         replayCommand   `cmd:"" help:"Run a recording again, and check that every tick comes out the same."`
	Version        versionCommand  `cmd:"" help:"Print the version."`
	Check          checkCommand    `cmd:"" settings:"config data database adopt-from world tick-rate" help:"Load every save with this build's rules, and list what it would refuse or migrate."`
	Restore        restoreCommand  `cmd:"" settings:"config data" unlisted:"database" help:"Replace a stopped SQLite world with a backup, and keep what it replaces."`
	Restored       restoredCommand `cmd:"" settings:"config data database" help:"Make a store safe to serve after it was put back from a snapshot or a provider's backup."`
	SetAside       setAsideCommand `cmd:"" settings:"config data database" help:"Keep a letter from being delivered, as when its handler hangs the world."`
	Export         exportCommand   `cmd:"" settings:"config data database" help:"Print all that is stored about a player, less its secrets, as JSON."`
	Schema         schemaCommand   `cmd:"" settings:"config" help:"Print the game's types as JSON Schema."`
	Generate       generateCommand `cmd:"" settings:"config" help:"Write the game's types as bindings for TypeScript, JavaScript or C#."`
}

// Program is a game with its options, as every command sees it.
type Program struct {
	Install        func(*game.Game)
	Name           string // as server.Name gave it, or empty
	Trial          bool   // it runs under "world dev"
	Defaults       []config.Default
	Commands       []*Command
	Serve          func(context.Context, *config.Settings) error
	Stdout, Stderr io.Writer
}

// Run runs the command that the arguments name.
func (p *Program) Run(ctx context.Context, args []string) error {
	settings, err := config.New(p.Defaults)
	if err != nil {
		return err
	}
	helped := false
	options := []kong.Option{
		kong.Description("A persistent multiplayer game world, built on Tickworld."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}),
		kong.Writers(p.Stdout, p.Stderr),
		kong.Exit(func(int) { helped = true }),
		kong.PostBuild(func(k *kong.Kong) error { return addSettings(k.Model.Children, settings) }),
		kong.Bind(p), kong.BindFor(ctx), kong.BindFor(p.Stdout),
	}
	for _, c := range p.Commands {
		options = append(options, kong.DynamicCommand(c.Name, c.Help, "", &ownCommand{command: c}, `cmd:""`, `passthrough:""`))
	}
	parser, err := kong.New(&commandLine{}, options...)
	if err != nil {
		return err
	}
	if len(args) == 0 || args[0] == "help" {
		args = slices.Concat(args[min(1, len(args)):], []string{"--help"})
	}
	line, err := parser.Parse(args)
	switch {
	case helped:
		return nil
	case err != nil:
		return err
	}
	load := func() (*config.Settings, error) {
		used := settingsOf(line.Selected(), settings)
		return settings, cmp.Or(settings.Load(used), loadHost(settings, used))
	}
	if err := line.BindSingletonProvider(load); err != nil { // for each Run that asks for the settings
		return err
	}
	return line.Run(loadSettings(load))
}

// Build runs the game's install function for a world, with the TOML text of the game's settings.
func (p *Program) Build(world, gameSettings string) (*sim.Registry, error) {
	return sim.Build(
		func(r *sim.Registry) {
			r.Rules().World = world
			p.Install((*game.Game)(r))
		},
		func(into any) error { return config.DecodeGame(gameSettings, into) },
	)
}

type serveCommand struct{}

func (*serveCommand) Help() string {
	return `Each flag is also an environment variable (WORLD_TICK_RATE) and a key in the file of --config (tick_rate).
A flag beats the environment, which beats the file. The file's [game] table holds the game's own settings.
Keep secrets in the environment or the file, since other users of a machine can read a command line.

SIGTERM, SIGHUP or Ctrl-C saves everyone and exits, with status 0 only if all was saved.`
}

func (*serveCommand) Run(ctx context.Context, p *Program, s *config.Settings) error {
	if err := s.Check(); err != nil {
		return err
	}
	return p.Serve(ctx, s)
}

type versionCommand struct{}

func (versionCommand) Run(stdout io.Writer) error {
	const engine = "github.com/tickworld/tickworld"
	if build, ok := debug.ReadBuildInfo(); ok {
		fmt.Fprintln(stdout, build.Main.Path, build.Main.Version)
		for _, module := range build.Deps {
			if module.Path == engine {
				fmt.Fprintln(stdout, module.Path, module.Version)
			}
		}
	}
	fmt.Fprintln(stdout, runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
	return nil
}

// Command is one that a game adds.
type Command struct {
	Name, Help string
	Run        func(ctx context.Context, args []string, stdout io.Writer) error
}

type ownCommand struct {
	Args    []string `arg:"" optional:""`
	command *Command
}

func (c *ownCommand) Run(ctx context.Context, stdout io.Writer) error {
	return c.command.Run(ctx, c.Args, stdout)
}
