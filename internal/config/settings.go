// Package config declares the settings of a server, and reads them from flags, the environment and a TOML file.
package config

import (
	"errors"
	"io"
	"log/slog"
	"net/netip"
	"time"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
)

// Settings declares every setting of serve. Each exported field is a flag, an environment variable and a key
// of the configuration file. To add one, add a field here, and its lines in deploy/world.toml.
//
// The tag group starts a section of --help. The tags min, max, oneof and form say what values are accepted.
// The value of a secret is never printed.
type Settings struct {
	all  []*Setting
	game string

	Config string `placeholder:"FILE" help:"Read settings from this TOML file."`

	Listen         string         `group:"Network" default:"127.0.0.1:7780" form:"address" help:"Address for players. Use :7780 to accept them from other machines."`
	Advertise      string         `placeholder:"URL" form:"url" help:"Where players find this world's page, as /worlds lists it. By default, the listening address."`
	TLSCert        string         `placeholder:"FILE" help:"Serve players over TLS with this PEM certificate chain. A renewed file is picked up."`
	TLSKey         string         `placeholder:"FILE" help:"The certificate's PEM private key."`
	AllowedOrigins []string       `placeholder:"ORIGIN,..." form:"origin" help:"Other sites whose pages may connect, such as https://game.example, or * for any."`
	TrustedProxies []netip.Prefix `placeholder:"CIDR,..." help:"Proxies whose --client-ip-header gives the client's address."`
	ClientIPHeader string         `default:"X-Forwarded-For" form:"header" help:"The header in which those proxies give it, such as X-Real-IP."`
	Lag            time.Duration  `default:"0s" min:"0s" max:"2s" help:"Add this round trip to every player's link, to feel on one machine how the game plays from afar. For development."`
	LagJitter      time.Duration  `default:"20ms" min:"0s" max:"2s" help:"How much a round trip under --lag varies, either way."`

	Data          string        `group:"Saves" default:"data" help:"Folder of the SQLite file, world.db. One process at a time."`
	Database      string        `placeholder:"URL" form:"postgres" secret:"true" help:"A postgres:// URL, to use in place of SQLite."`
	RequireVolume bool          `help:"Refuse to start a new SQLite world in a folder that is not on a volume. It is on in a deployed container."`
	World         string        `default:"main" form:"name" help:"This world's name among those that share a database."`
	AdoptFrom     string        `placeholder:"GAME" help:"Serve saves that belong to this other game, and make them this game's own."`
	SaveEvery     time.Duration `default:"1s" min:"1ms" max:"1h" help:"Time between checkpoints, which is about what a crash loses."`
	SaveGap       time.Duration `default:"200ms" min:"0s" max:"2s" help:"Least time from one checkpoint to an early one, such as a logout asks for."`
	SaveTimeout   time.Duration `default:"10s" min:"100ms" max:"1h" help:"How long a checkpoint may go on failing before the world pauses."`

	BackupEvery time.Duration `group:"Backups" default:"1h" min:"0s" max:"720h" help:"Time between backups of a SQLite world. 0s takes none."`
	BackupDir   string        `placeholder:"DIR" help:"Their folder. By default, backups in the data folder."`
	BackupKeep  int           `default:"12" min:"1" max:"10000" help:"How many of the newest are kept."`
	BackupDays  int           `default:"7" min:"0" max:"10000" help:"For how many days the first backup of each is kept too."`

	HistoryEvery time.Duration `group:"History" default:"10m" min:"0s" max:"24h" help:"Time between the versions kept of a save that is in play. 0s keeps none, not even at logouts."`
	HistoryMB    int64         `default:"1000" min:"1" max:"100000000" help:"Megabytes of versions in the whole store. Past it, the oldest go."`
	AuditDays    int           `default:"400" min:"0" max:"100000" help:"Days for which the audit trail is kept. 0 is for ever."`
	LedgerDays   int           `default:"90" min:"0" max:"100000" help:"Days for which the ledger keeps each movement of goods. 0 is for ever."`
	LedgerSize   int64         `default:"10000000" min:"1" max:"1000000000" help:"Movements in the ledger of the whole store. Past it, the oldest go."`

	Auth           string   `group:"Sign-in" default:"password" oneof:"password open jwt" help:"How players sign in: password, jwt, or open (a name alone, for development)."`
	NoSignup       bool     `help:"Refuse unknown names. Otherwise the first login creates the account."`
	DuplicateLogin string   `default:"takeover" oneof:"takeover reject" help:"What a second login for a connected player does: takeover or reject."`
	JWTSecret      string   `placeholder:"SECRET" secret:"true" help:"The secret that signs tokens, at least 32 bytes."`
	JWKSURL        string   `name:"jwt-jwks-url" placeholder:"URL" form:"url" help:"Where the issuer publishes its public keys, in place of a secret."`
	JWTIssuer      string   `placeholder:"ISSUER" help:"The iss claim that a token must have."`
	JWTAudience    string   `placeholder:"AUDIENCE" help:"The aud claim that a token must have."`
	JWTRequire     []string `placeholder:"CLAIM=VALUE,..." help:"Other claims that a token must have, such as azp=https://game.example. A claim given twice may have either value, and claim!=value refuses one."`
	JWTNameClaim   string   `default:"name" help:"The claim that names a new account. It may be a path, such as user_metadata.name, or several with commas between."`
	JWTRolesClaim  string   `placeholder:"CLAIM" help:"The claim that carries a player's roles. Choose one that players cannot edit."`
	JWTAlgorithms  []string `placeholder:"NAME,..." help:"The signing algorithms to accept, such as RS256. By default, all that suit the kind of key."`

	Guests      bool          `group:"Accounts" help:"Let players in with one click, as guests who can claim their accounts later."`
	GuestExpiry time.Duration `default:"0s" min:"0s" max:"87600h" help:"Delete guests who have not played for this long. 0s keeps them."`
	Rename      bool          `help:"Let players change their names."`
	NameHold    time.Duration `default:"720h" min:"0s" max:"87600h" help:"How long nobody else may take a name that a player has given up."`

	TickRate          int           `group:"World" default:"20" min:"1" max:"1000" help:"Ticks a second."`
	Speed             int64         `default:"5000" min:"0" max:"1000000000000" help:"Walking speed, in millimetres a second."`
	Flying            bool          `help:"Let clients move along Z. Otherwise the Z of a move is ignored."`
	ViewRadius        int64         `default:"100000" min:"0" max:"1000000000000" help:"How far a player sees, in millimetres. 0 is no limit."`
	MaxVisible        int           `default:"4000" min:"0" max:"1000000" help:"The most entities in one view: players first, and then the nearest. 0 is no limit."`
	MaxVisiblePlayers int           `default:"500" min:"0" max:"1000000" help:"How many of those may be players; nearer ones are preferred. 0 is all of them."`
	Spawn             ecs.Position  `default:"0,0,0" help:"Where new players start: x,y,z in millimetres, each up to 128 bits."`
	SpawnSpread       int64         `default:"20000" min:"0" max:"1000000000000" help:"Side of the square, centred on the spawn point, in which they start."`
	MaxRewind         time.Duration `default:"400ms" min:"0s" max:"2s" help:"How far back a command may say that its sender's screen was. 0s turns lag compensation off."`
	CooldownWait      time.Duration `default:"100ms" min:"0s" max:"1s" help:"How long a command may wait for its cooldown to end, in place of failing. It forgives jitter."`

	LoginTimeout     time.Duration `group:"Sessions" default:"10s" min:"100ms" max:"1h" help:"Time for a new connection to get into the world."`
	HeartbeatTimeout time.Duration `default:"15s" min:"100ms" max:"24h" help:"Silence that ends a connection. The server pings at a third of it."`
	StaleAfter       time.Duration `default:"30s" min:"1ms" max:"24h" help:"Time with no message after which a connected player is reported stale."`
	Grace            time.Duration `default:"60s" min:"0s" max:"24h" help:"How long the session of a lost player waits for its return. 0s ends it at once."`

	MaxConnections      int `group:"Limits (0 is no limit)" default:"10000" min:"0" max:"10000000" help:"WebSocket connections in all."`
	MaxPlayers          int `default:"0" min:"0" max:"10000000" help:"Players in the world or due back. Others wait in a queue, which may take half of the connections that are left."`
	MaxConnectionsPerIP int `default:"100" min:"0" max:"10000000" help:"WebSocket connections from one address."`
	MaxHTTPConnections  int `default:"500" min:"0" max:"10000000" help:"Connections to each listener that are not WebSockets. Past it, an idle or slow one makes room."`
	LoginRate           int `default:"60" min:"0" max:"1000000" help:"Logins, attaches and failed resumes a minute from one address."`
	GuestRate           int `default:"30" min:"0" max:"1000000" help:"New guests an hour from one address."`
	GuessLimit          int `default:"10" min:"0" max:"1000" help:"Wrong passwords in 15 minutes for one account from one address. All its unfamiliar addresses together get ten times as many."`
	ResumeRate          int `default:"30" min:"0" max:"1000000" help:"Resumes a minute for one player."`
	MessageRate         int `default:"120" min:"0" max:"1000000" help:"Frames a second from one connection, in bursts of up to five seconds' worth."`

	AdminListen     string        `group:"Operation" default:"127.0.0.1:7781" form:"address" help:"Address for the dashboard, metrics and admin routes."`
	AdminToken      string        `placeholder:"TOKEN" form:"token" secret:"true" help:"Bearer token for the admin routes. Required if they listen beyond loopback. By default a random one, in admin.token in the data folder."`
	AdminLink       bool          `help:"With no --admin-token, print a link that signs in to the dashboard once. On a terminal it is printed anyway."`
	ShutdownTimeout time.Duration `default:"10s" min:"100ms" max:"1h" help:"Time to save everyone after SIGTERM or Ctrl-C. Past it, the exit is non-zero."`
	Record          string        `placeholder:"FILE" help:"Record the run, for the replay command."`
	LogFormat       string        `default:"text" oneof:"text json" help:"text or json, to standard error."`
	LogLevel        string        `default:"info" oneof:"debug info warn error" help:"debug, info, warn or error."`
}

// Check finds the mistakes that lie between settings.
func (s *Settings) Check() error {
	switch {
	case (s.TLSCert == "") != (s.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together: give both or neither")
	case s.MaxPlayers > 0 && s.maxQueue() == 0:
		return errors.New("--max-players leaves no connection for a queue: raise --max-connections")
	case s.HeartbeatTimeout < 3*time.Second/time.Duration(s.TickRate):
		return errors.New("--heartbeat-timeout is less than three ticks at this --tick-rate, too short for a ping and its answer")
	case s.LoginTimeout < 4*time.Second/time.Duration(s.TickRate):
		return errors.New("--login-timeout is less than four ticks at this --tick-rate, too short for any login")
	case s.SaveTimeout < 2*time.Second/time.Duration(s.TickRate):
		return errors.New("--save-timeout is less than two ticks at this --tick-rate, so the lease would run out between ticks")
	case s.ShutdownTimeout < 4*time.Second/time.Duration(s.TickRate):
		return errors.New("--shutdown-timeout is less than four ticks at this --tick-rate, too short to save everyone")
	}
	return nil
}

// Core returns the settings that bear on the simulation.
func (s *Settings) Core() port.Settings {
	return port.Settings{
		TickRate:          s.TickRate,
		RejectDuplicates:  s.DuplicateLogin == "reject",
		MaxPlayers:        s.MaxPlayers,
		MaxQueue:          s.maxQueue(),
		LoginTimeout:      s.LoginTimeout,
		HeartbeatTimeout:  s.HeartbeatTimeout,
		StaleAfter:        s.StaleAfter,
		Grace:             s.Grace,
		SaveEvery:         s.SaveEvery,
		SaveGap:           s.SaveGap,
		HistoryEvery:      s.HistoryEvery,
		ViewRadius:        s.ViewRadius,
		MaxVisible:        s.MaxVisible,
		MaxVisiblePlayers: s.MaxVisiblePlayers,
		Spawn:             s.Spawn,
		SpawnSpread:       s.SpawnSpread,
		Speed:             s.Speed,
		Flying:            s.Flying,
		MaxRewind:         s.MaxRewind,
		CooldownWait:      s.CooldownWait,
		LoginRate:         s.LoginRate,
		GuestRate:         s.GuestRate,
		ResumeRate:        s.ResumeRate,
		MessageRate:       s.MessageRate,
	}
}

// maxQueue leaves connections over for players who reconnect, which a longer queue would lock out.
func (s *Settings) maxQueue() int {
	switch {
	case s.MaxPlayers == 0:
		return 0
	case s.MaxConnections == 0:
		return 100_000
	}
	return max(0, s.MaxConnections-s.MaxPlayers) / 2
}

// NewLogger returns a logger for the values of --log-format and --log-level.
func NewLogger(w io.Writer, format, levelName string) *slog.Logger {
	var level slog.Level
	level.UnmarshalText([]byte(levelName)) // already checked
	options := &slog.HandlerOptions{Level: level}
	if format == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
