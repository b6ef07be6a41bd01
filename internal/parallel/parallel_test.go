package parallel_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tickworld/tickworld/internal/parallel"
)

func TestAPanicOnAnotherCoreReachesTheCallerWithItsStack(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "a fault") || !strings.Contains(cause, "parallel_test.go") {
			t.Errorf("the caller's panic is %s", cause)
		}
	}()
	var helped sync.WaitGroup
	helped.Add(1)
	done := sync.OnceFunc(helped.Done)
	parallel.OnAllCores(1000, func(worker, _ int) {
		if worker > 0 {
			done()
			panic("a fault")
		}
		helped.Wait()
	})
}
