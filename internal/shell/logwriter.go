package shell

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"time"
)

const mostWaitingLog = 4 << 20

// logWriter keeps a slow reader of the log from holding up the tick.
type logWriter struct {
	out  io.Writer
	wake chan struct{}
	done chan struct{}

	mu      sync.Mutex
	waiting bytes.Buffer
	dropped int
	closed  bool
}

// NewLogWriter returns a writer that never blocks. Past 4 MiB of unwritten lines it drops them,
// and says how many. Close waits up to a second for the rest to be written.
func NewLogWriter(out io.Writer) io.WriteCloser {
	l := &logWriter{out: out, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go l.run()
	return l
}

func (l *logWriter) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting.Len() > mostWaitingLog {
		l.dropped++
	} else {
		l.waiting.Write(line)
	}
	l.signal()
	return len(line), nil
}

func (l *logWriter) Close() error {
	l.mu.Lock()
	l.closed = true
	l.signal()
	l.mu.Unlock()
	select {
	case <-l.done:
	case <-time.After(time.Second):
	}
	return nil
}

func (l *logWriter) signal() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *logWriter) run() {
	defer close(l.done)
	for range l.wake {
		l.mu.Lock()
		lines, dropped, closed := l.waiting, l.dropped, l.closed
		l.waiting, l.dropped = bytes.Buffer{}, 0
		l.mu.Unlock()
		if dropped > 0 {
			fmt.Fprintf(&lines, `{"level":"WARN","msg":"the log was not read fast enough","dropped":%d}`+"\n", dropped)
		}
		lines.WriteTo(l.out)
		if closed {
			return
		}
	}
}
