package admin

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tickworld/tickworld/ecs"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/shell"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

// Metrics is the [shell.Monitor] behind /metrics and the dashboard's chart.
type Metrics struct {
	registry *prometheus.Registry
	budget   time.Duration
	recent   recentTicks

	ticks, checkpoints        prometheus.Histogram
	skipped, checkpointErrors prometheus.Counter
	systemSeconds             *prometheus.CounterVec
	systems                   map[string]*system // used by the tick alone
	counts                    map[port.Counter]*prometheus.CounterVec

	minted, burned *prometheus.CounterVec
	goodsLock      sync.Mutex
	goodsLabels    store.Labels
}

type system struct {
	seconds prometheus.Counter
	column  int // in the chart
}

// NewMetrics returns the metrics of a world whose ticks each have this budget.
func NewMetrics(budget time.Duration) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help, label string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	}
	add.NewGauge(prometheus.GaugeOpts{Name: "world_tick_budget_seconds", Help: "The time between ticks."}).Set(budget.Seconds())
	logins := counter("world_logins_total", "Logins, resumes, attaches and refusals.", "result")
	// Alerts take the rate of these, and a rate misses the first event unless the series starts at 0.
	logins.WithLabelValues(string(protocol.SaveUnavailable))
	logins.WithLabelValues(string(protocol.BadCredentials))
	return &Metrics{
		registry: registry,
		budget:   budget,
		recent:   recentTicks{failed: map[string]failure{}},
		ticks: add.NewHistogram(prometheus.HistogramOpts{
			Name: "world_tick_seconds", Help: "Time taken by a tick.",
			Buckets: prometheus.ExponentialBuckets(budget.Seconds()/256, 2, 13), // the ninth is the budget
		}),
		checkpoints: add.NewHistogram(prometheus.HistogramOpts{
			Name: "world_checkpoint_seconds", Help: "Time taken by an attempt to write a checkpoint.",
			Buckets: prometheus.ExponentialBuckets(0.001, 2, 15),
		}),
		skipped:          add.NewCounter(prometheus.CounterOpts{Name: "world_skipped_ticks_total", Help: "Ticks dropped because the world fell behind."}),
		checkpointErrors: add.NewCounter(prometheus.CounterOpts{Name: "world_checkpoint_failures_total", Help: "Failed attempts to write a checkpoint."}),
		systemSeconds:    counter("world_system_seconds_total", "Time spent in each system.", "system"),
		minted:           add.NewCounterVec(prometheus.CounterOpts{Name: "world_goods_minted_total", Help: "Goods that have entered the game."}, []string{"kind", "reason"}),
		burned:           add.NewCounterVec(prometheus.CounterOpts{Name: "world_goods_burned_total", Help: "Goods that have left the game."}, []string{"kind", "reason"}),
		goodsLabels:      store.Labels{MaxReasons: 20, Max: 200},
		systems:          map[string]*system{},
		counts: map[port.Counter]*prometheus.CounterVec{
			port.Logins:         logins,
			port.Disconnects:    counter("world_disconnects_total", "Connections that have ended.", "reason"),
			port.Panics:         counter("world_panics_total", "Panics recovered in the game's code.", "source"),
			port.Failures:       counter("world_rollbacks_total", "Calls into the game's code that failed and were rolled back. Rejections do not count.", "source"),
			port.Unbalanced:     counter("world_unbalanced_total", "Calls into the game's code that were rolled back because their goods did not balance.", "source"),
			port.EncodeFailures: counter("world_encode_failures_total", "Values that could not be encoded, such as NaN.", "name"),
			port.TopicLosses:    counter("world_topic_losses_total", "Times that published events were dropped.", "cause"),
		},
	}
}

// AddBackups adds the metrics of scheduled backups. The age is in seconds. Call it at most once.
func (m *Metrics) AddBackups(every time.Duration, age func() float64, failures func() uint64) {
	add := promauto.With(m.registry)
	add.NewGauge(prometheus.GaugeOpts{Name: "world_backup_interval_seconds", Help: "The time between scheduled backups."}).Set(every.Seconds())
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "world_backup_age_seconds", Help: "Age of the newest verified backup; infinite if there is none."}, age)
	add.NewCounterFunc(prometheus.CounterOpts{Name: "world_backup_failures_total", Help: "Scheduled backups that failed."},
		func() float64 { return float64(failures()) })
}

// Tick records one tick. It allocates only when it meets a system for the first time.
func (m *Metrics) Tick(total time.Duration, timings []shell.Timing) {
	m.ticks.Observe(total.Seconds())
	m.recent.mu.Lock()
	defer m.recent.mu.Unlock()
	second := m.recent.addTick(time.Now().Unix(), total)
	for _, timing := range timings {
		s := m.systems[timing.Name]
		if s == nil {
			s = &system{m.systemSeconds.WithLabelValues(label(timing.Name)), m.recent.addColumn(timing.Name)}
			m.systems[timing.Name] = s
		}
		s.seconds.Add(timing.Took.Seconds())
		second.systems[s.column] += timing.Took
	}
}

// Skipped records ticks that were dropped.
func (m *Metrics) Skipped(ticks int) { m.skipped.Add(float64(ticks)) }

// Count records one login, disconnect, panic or failure to encode.
func (m *Metrics) Count(count port.Count) {
	m.counts[count.Counter].WithLabelValues(label(count.Label)).Inc()
	if count.Counter == port.Failures {
		m.recent.addFailure(time.Now().Unix(), count.Label)
	}
}

// Checkpoint records one attempt to write a checkpoint.
func (m *Metrics) Checkpoint(took time.Duration, err error) {
	m.checkpoints.Observe(took.Seconds())
	if err != nil {
		m.checkpointErrors.Inc()
	}
}

// Booked records movements that have been entered in the ledger.
func (m *Metrics) Booked(movements []port.Movement) {
	m.goodsLock.Lock()
	defer m.goodsLock.Unlock()
	for _, total := range store.TotalsOf(movements) {
		kind, reason := m.goodsLabels.Admit(total.Kind, total.Reason)
		m.minted.WithLabelValues(kind, reason).Add(total.Minted.Float64())
		m.burned.WithLabelValues(kind, reason).Add(total.Burned.Float64())
	}
}

// label makes a game's name for something safe: Prometheus panics at invalid UTF-8.
func label(name string) string { return strings.ToValidUTF8(name, "?") }

// handler adds the metrics that are read from the running world, and serves them all.
func (m *Metrics) handler(world World, traffic func() (received, sent uint64)) http.Handler {
	add := promauto.With(m.registry)
	gauge := func(name, help string, labels prometheus.Labels, read func() float64) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, read)
	}
	for state := ecs.Authenticating; state < ecs.Removed; state++ {
		gauge("world_sessions", "Sessions in each state.", prometheus.Labels{"state": state.String()},
			func() float64 { return float64(world.Snapshot().Sessions[state]) })
	}
	gauge("world_seats", "The limit on players, or 0.", nil, func() float64 { return float64(world.Snapshot().Seats.Max) })
	gauge("world_seats_taken", "Seats that count toward that limit.", nil, func() float64 { return float64(world.Snapshot().Seats.Taken) })
	gauge("world_queue_length", "Players who wait for a seat.", nil, func() float64 { return float64(world.Snapshot().Seats.Waiting) })
	gauge("world_maintenance", "1 while the world is closed for maintenance.", nil, func() float64 {
		if world.Snapshot().Maintenance.Closed() {
			return 1
		}
		return 0
	})
	gauge("world_checkpoint_age_seconds", "Time since the last checkpoint was written.", nil,
		func() float64 { return world.CheckpointAge().Seconds() })
	gauge("world_healthy", "1 if /healthz passes.", nil, passes(world.Healthy))
	gauge("world_ready", "1 if /readyz passes.", nil, passes(world.Ready))
	gauge("world_overloaded", "1 while ticks are too slow for the tick rate.", nil, func() float64 { return 1 - passes(world.Overloaded)() })
	add.NewCounterFunc(prometheus.CounterOpts{Name: "world_received_bytes_total", Help: "Bytes received over WebSocket."},
		func() float64 { received, _ := traffic(); return float64(received) })
	add.NewCounterFunc(prometheus.CounterOpts{Name: "world_sent_bytes_total", Help: "Bytes sent over WebSocket."},
		func() float64 { _, sent := traffic(); return float64(sent) })
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func passes(check func() error) func() float64 {
	return func() float64 {
		if check() != nil {
			return 0
		}
		return 1
	}
}

// backlog is the metrics of the letters that wait. They are left out while the store does not answer.
type backlog struct{ store *store.Store }

var (
	lettersWaiting = prometheus.NewDesc("world_letters_waiting", "Letters that wait in the store, for any world.", nil, nil)
	oldestLetter   = prometheus.NewDesc("world_oldest_letter_age_seconds", "The longest that any of them has been due.", nil, nil)
)

func (backlog) Describe(all chan<- *prometheus.Desc) {
	all <- lettersWaiting
	all <- oldestLetter
}

func (b backlog) Collect(all chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond) // the other metrics matter most in an outage
	defer cancel()
	if letters, oldest, err := b.store.Letters.Backlog(ctx); err == nil {
		all <- prometheus.MustNewConstMetric(lettersWaiting, prometheus.GaugeValue, float64(letters))
		all <- prometheus.MustNewConstMetric(oldestLetter, prometheus.GaugeValue, oldest.Seconds())
	}
}
