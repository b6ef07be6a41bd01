package shell

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestTheLogKeepsItsOrderAndIsFlushedByClose(t *testing.T) {
	var got, want strings.Builder
	log := NewLogWriter(&got)
	for n := range 1000 {
		fmt.Fprintln(io.MultiWriter(log, &want), "line", n)
	}
	log.Close()
	if got.String() != want.String() {
		t.Errorf("got %d bytes that differ from the %d written", got.Len(), want.Len())
	}
}

func TestALogThatNobodyReadsDropsWholeLinesAndCountsThem(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		const written = 3 * mostWaitingLog >> 10
		line := strings.Repeat("x", 1<<10-1) + "\n"
		reader, pipe := io.Pipe()
		log := NewLogWriter(pipe)
		for range written {
			io.WriteString(log, line)
		}
		log.Close() // it gives up on the reader
		go func() {
			<-log.(*logWriter).done
			pipe.Close()
		}()

		text, _ := io.ReadAll(reader)
		kept, dropped := 0, 0
		for got := range strings.Lines(string(text)) {
			var count int
			if got == line {
				kept++
			} else if _, err := fmt.Sscanf(got, `{"level":"WARN","msg":"the log was not read fast enough","dropped":%d}`, &count); err != nil {
				t.Fatalf("a broken line: %.80q", got)
			}
			dropped += count
		}
		if dropped == 0 || kept+dropped != written {
			t.Errorf("of %d lines, %d were kept and %d reported dropped", written, kept, dropped)
		}
	})
}
