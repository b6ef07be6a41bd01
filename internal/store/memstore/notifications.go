package memstore

import "github.com/tickworld/tickworld/internal/core/port"

// Publish hands events to the other worlds.
func (l *Writer) Publish(events []port.Publication) { l.notify(port.Notifications{Events: events}) }

func (l *Writer) notify(n port.Notifications) {
	for _, w := range l.store.Worlds {
		if w != l.row && w.writer != nil {
			w.writer.heard.Add(n)
		}
	}
}

// Heard returns what other worlds have sent since it was last called.
func (l *Writer) Heard() port.Notifications { return l.heard.Take() }
