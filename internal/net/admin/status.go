package admin

import (
	"cmp"
	"net/http"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/names"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

func (c *Config) status(w http.ResponseWriter, _ *http.Request) {
	snapshot := c.World.Snapshot()
	players := map[string]protocol.PlayerStatus{}
	for _, player := range snapshot.Players {
		if player.State != 0 {
			players[player.Name] = player.Status(snapshot.Now)
		}
	}
	status := "running"
	if c.World.Healthy() != nil {
		status = "stalled"
	}
	reply(w, http.StatusOK, struct {
		Status      string                           `json:"status"`
		Tick        uint64                           `json:"tick"`
		Players     map[string]protocol.PlayerStatus `json:"players"`
		Seats       port.Seats                       `json:"seats,omitzero"`
		Maintenance port.Maintenance                 `json:"maintenance,omitzero"`
	}{status, snapshot.Tick, players, snapshot.Seats, snapshot.Maintenance})
}

func (c *Config) playerStatus(w http.ResponseWriter, r *http.Request) {
	snapshot, key := c.World.Snapshot(), names.Key(r.PathValue("name"))
	var found port.PlayerSnapshot // the zero value is a dead player
	for _, player := range snapshot.Players {
		// Ids only rise, so a new account wins over a deleted namesake that is still leaving.
		if player.Player > found.Player && names.Key(player.Name) == key {
			found = player
		}
	}
	reply(w, http.StatusOK, found.Status(snapshot.Now))
}

// overview is all that the dashboard shows. Its form belongs to the dashboard, and may change with it.
type overview struct {
	World         string    `json:"world"`
	Tick          uint64    `json:"tick"`
	Problem       string    `json:"problem"`       // why the world is not ready, or is slow
	CheckpointAge int64     `json:"checkpointAge"` // milliseconds
	Chart         chart     `json:"chart"`
	Failures      []failure `json:"failures"`
	Players       []row     `json:"players"`
	Spaces        bool      `json:"spaces"` // the game has them

	Restart     *protocol.Restart `json:"restart,omitempty"`
	Seats       port.Seats        `json:"seats,omitzero"`
	Maintenance port.Maintenance  `json:"maintenance,omitzero"`
}

type row struct {
	ID       ecs.Entity        `json:"id"`
	Name     string            `json:"name"`
	Status   protocol.Liveness `json:"status"`
	State    string            `json:"state"`
	Duration *int64            `json:"duration"` // milliseconds
	Address  string            `json:"address"`
	Position *ecs.Position     `json:"position"` // within its space
	Space    ecs.Entity        `json:"space"`
}

func (c *Config) overview(w http.ResponseWriter, _ *http.Request) {
	snapshot := c.World.Snapshot()
	o := overview{
		World:         c.Name,
		Tick:          snapshot.Tick,
		Spaces:        snapshot.Spaces,
		CheckpointAge: c.World.CheckpointAge().Milliseconds(),
		Chart:         c.Metrics.recent.chart(time.Now().Unix(), c.Metrics.budget),
		Failures:      c.Metrics.recent.failures(time.Now().Unix()),
		Players:       make([]row, 0, len(snapshot.Players)),
		Restart:       snapshot.Restart.Announcement(snapshot.Now),
		Seats:         snapshot.Seats,
		Maintenance:   snapshot.Maintenance,
	}
	if err := cmp.Or(c.World.Ready(), c.World.Overloaded()); err != nil {
		o.Problem = err.Error()
	}
	for _, player := range snapshot.Players {
		if player.State == 0 {
			continue
		}
		status := player.Status(snapshot.Now)
		r := row{player.Player, player.Name, status.Status, player.State.String(), status.SessionDuration, player.Addr, nil, 0}
		if status.Player != nil {
			r.Position = &status.Player.Position
			if snapshot.Spaces {
				r.Space, *r.Position = r.Position.Space(), r.Position.In(0)
			}
		}
		o.Players = append(o.Players, r)
	}
	reply(w, http.StatusOK, o)
}
