package ws

import (
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/parallel"
)

// delivery is the frames of one call of [Hub.Deliver].
type delivery struct {
	frames []queued
	firsts []int // the index of each connection's first frame
}

// queued is a frame in its connection's list, which one core sends in order.
type queued struct {
	port.Frame
	conn *conn
	next int // 0 ends the list
}

// Deliver sends a tick's frames, and never waits for a client. With many frames and several cores it returns
// at once, and the next tick can run while they are sent. So their bytes must not change until [Hub.Flush],
// or the next Deliver, has returned.
func (h *Hub) Deliver(frames []port.Frame) {
	h.delivering.Lock()
	h.queue(frames)
	if parallel.Workers(len(h.delivery.firsts)) > 1 {
		go h.sendQueued()
	} else {
		h.sendQueued()
	}
}

// Flush returns once all that was delivered has been handed to its connection.
func (h *Hub) Flush() {
	h.delivering.Lock()
	defer h.delivering.Unlock()
}

func (h *Hub) queue(frames []port.Frame) {
	h.mu.Lock()
	defer h.mu.Unlock()
	d, bytes := &h.delivery, 0
	for i := range frames {
		c := h.conns[frames[i].Conn]
		if c == nil {
			continue
		}
		if c.lastQueued < len(d.frames) && d.frames[c.lastQueued].conn == c {
			d.frames[c.lastQueued].next = len(d.frames)
		} else {
			d.firsts = append(d.firsts, len(d.frames))
		}
		c.lastQueued, d.frames = len(d.frames), append(d.frames, queued{Frame: frames[i], conn: c})
		bytes += frames[i].Size()
	}
	h.sent.Add(uint64(bytes))
}

func (h *Hub) sendQueued() {
	defer h.delivering.Unlock()
	d := &h.delivery
	parallel.OnAllCores(len(d.firsts), func(_, i int) {
		for q := &d.frames[d.firsts[i]]; ; q = &d.frames[q.next] {
			if q.conn.send(&q.Frame); q.next == 0 {
				return
			}
		}
	})
	d.frames, d.firsts = port.Emptied(d.frames), d.firsts[:0]
}
