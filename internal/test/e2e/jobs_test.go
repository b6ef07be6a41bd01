package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tickworld/tickworld/internal/test/e2e/testdata/testgame/rules"
	"github.com/tickworld/tickworld/internal/test/testkit"
)

func TestAJobCallsAServerOrTimesOut(t *testing.T) {
	t.Parallel()
	asked, abandoned := make(chan bool, 2), make(chan bool, 2)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/never" {
			asked <- true
			<-r.Context().Done()
			abandoned <- true
		}
		io.WriteString(w, "sunny")
	}))
	t.Cleanup(service.Close)
	w := start(t)
	alice := w.join("Alice")
	result := func() rules.Fetched {
		return testkit.Decode[rules.Fetched](t, receive(t, "a job to end", alice.events).Data)
	}

	alice.do("fetch", rules.Fetch{URL: service.URL + "/never"})
	receive(t, "the request", asked)
	alice.do("fetch", rules.Fetch{URL: service.URL + "/weather"})
	equal(t, "the job that overtook the slow one", result(), rules.Fetched{Body: "sunny"})
	contains(t, "the error of the slow job", result().Error, "deadline exceeded")
	receive(t, "the request to be cancelled", abandoned)

	alice.do("fetch", rules.Fetch{URL: service.URL + "/never"})
	receive(t, "the request", asked)
	w.Stop() // an unfinished job spoils no shutdown
}
