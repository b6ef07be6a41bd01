package admin

import (
	"net/http"
	"net/http/pprof"
)

// routes returns those that need the admin token.
func (c *Config) routes() *http.ServeMux {
	mux, history, letters := http.NewServeMux(), historyRoutes{c}, letterRoutes{c}
	mux.HandleFunc("GET /status", c.status)
	mux.HandleFunc("GET /status/{name}", c.playerStatus)
	mux.HandleFunc("GET /overview", c.overview)
	mux.Handle("GET /overview/spaces", c.route(c.nameSpaces))
	mux.Handle("GET /metrics", c.Metrics.handler(c.World, c.Traffic))

	mux.Handle("GET /players", c.route(c.search))
	mux.Handle("POST /players", c.refuseCleartext(c.route(c.create)))
	mux.Handle("GET /players/{name}", c.accountRoute(c.inspect))
	mux.Handle("DELETE /players/{name}", c.accountRoute(c.delete))
	mux.Handle("POST /players/{name}/kick", c.accountRoute(c.kick))
	mux.Handle("POST /players/{name}/ban", c.accountRoute(c.ban))
	mux.Handle("POST /players/{name}/unban", c.accountRoute(c.unban))
	mux.Handle("POST /players/{name}/rename", c.accountRoute(c.rename))
	mux.Handle("POST /players/{name}/password", c.refuseCleartext(c.accountRoute(c.setPassword)))
	mux.Handle("PUT /players/{name}/roles/{role}", c.accountRoute(c.setRole))
	mux.Handle("DELETE /players/{name}/roles/{role}", c.accountRoute(c.setRole))

	mux.Handle("PUT /players/{name}/save", c.accountRoute(c.repair))
	mux.Handle("GET /players/{name}/history", c.accountRoute(history.listVersions))
	mux.Handle("GET /players/{name}/history/{version}", c.accountRoute(history.showVersion))
	mux.Handle("GET /players/{name}/history/{version}/diff", c.accountRoute(history.compareVersions))
	mux.Handle("GET /players/{name}/history/{version}/goods", c.accountRoute(history.previewRestore))
	mux.Handle("POST /players/{name}/history/{version}/restore", c.accountRoute(history.restore))
	mux.Handle("GET /players/{name}/audit", c.accountRoute(c.listAudit))
	mux.Handle("GET /audit", c.route(c.listAudit))

	mux.Handle("POST /players/{name}/letters/{type}", c.accountRoute(letters.post))
	mux.Handle("POST /letters/{type}", c.route(letters.post))
	mux.Handle("GET /players/{name}/letters", c.accountRoute(letters.listLetters))
	mux.Handle("GET /letters", c.route(letters.listLetters))
	mux.Handle("PUT /letters/{id}/to", c.route(letters.readdress))
	mux.Handle("DELETE /letters/{id}", c.route(letters.deleteLetter))

	mux.Handle("GET /players/{name}/movements", c.accountRoute(c.showMovements))
	mux.Handle("GET /items/{serial}", c.route(c.showItem))
	mux.Handle("GET /goods", c.route(c.showTotals))

	mux.Handle("POST /commands/{name}", c.route(c.command))
	mux.Handle("POST /restart", c.route(c.announceRestart))
	mux.Handle("DELETE /restart", c.route(c.cancelRestart))
	mux.Handle("PUT /maintenance", c.route(c.beginMaintenance))
	mux.Handle("DELETE /maintenance", c.route(c.endMaintenance))
	mux.Handle("GET /worlds", c.route(c.listWorlds))
	mux.Handle("POST /worlds/{name}/rebind", c.route(c.rebind))

	// There is no cmdline profile, as the command line may hold secrets.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
