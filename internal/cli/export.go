package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/store/datatools"
)

type exportCommand struct {
	Name string `arg:"" help:"The player's name."`
}

func (*exportCommand) Help() string {
	return "It writes nothing, and the world may be running. --data may name a backup."
}

func (c *exportCommand) Run(ctx context.Context, s *config.Settings, stdout io.Writer) error {
	saves, err := datatools.Read(ctx, s.Data, databaseOf(s))
	if err != nil {
		return err
	}
	defer saves.Close()
	player, err := saves.Export(c.Name)
	if err != nil {
		return fmt.Errorf("cannot export %q: %w", c.Name, err)
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(player)
}
