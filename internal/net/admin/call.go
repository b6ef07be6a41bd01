package admin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/internal/core/wire"
	"github.com/tickworld/tickworld/internal/store"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	maxBodyBytes   = 4 << 20 // bytes, with room for a large save
	requestTimeout = 10 * time.Second
)

// call is one request to a route that uses the store or the tick.
type call struct {
	request *http.Request // its body has been read
	name    string        // from the path
	body    []byte        // valid JSON, or empty
	account account.Account
}

type action func(context.Context, call) (answer any, err error)

// refusal is an error that is the caller's to fix. One that [statusOf] does not know means that the store or the world is unavailable.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func badRequest(format string, args ...any) error {
	return refusal{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

// route reads a request, runs an action, logs it if it is a change, and answers.
func (c *Config) route(act action) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A caller who hangs up must not leave a ban stored but not in force.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), requestTimeout)
		defer cancel()
		var answer any
		body, err := readBody(w, r)
		if err == nil {
			ctx, err = asOperator(ctx, r, body)
		}
		if err == nil {
			answer, err = act(ctx, call{request: r, name: r.PathValue("name"), body: body})
		}
		status := http.StatusOK
		if err != nil {
			status, answer = statusOf(err), map[string]string{"error": err.Error()}
		} else if _, isNew := answer.(newAccount); isNew {
			status = http.StatusCreated
		}
		if r.Method != http.MethodGet {
			c.Log.Info("admin request", "method", r.Method, "path", r.URL.Path, "status", status, "from", r.RemoteAddr)
		}
		if file, ok := answer.(csvFile); ok {
			if err := file.send(w); err != nil {
				c.Log.Warn("a CSV file was broken off", "path", r.URL.Path, "error", err.Error())
				panic(http.ErrAbortHandler) // so that the caller cannot take a part for the whole
			}
		} else {
			reply(w, status, answer)
		}
	})
}

// accountRoute is a route about one account.
func (c *Config) accountRoute(act action) http.Handler {
	return c.route(func(ctx context.Context, call call) (answer any, err error) {
		if call.account, err = c.findAccount(ctx, call); err != nil {
			return nil, err
		}
		if err := c.checkOnline(ctx, call); err != nil {
			return nil, err
		}
		return act(ctx, call)
	})
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	// PowerShell writes files with a byte order mark, and some in UTF-16.
	body, err := io.ReadAll(transform.NewReader(http.MaxBytesReader(w, r.Body, maxBodyBytes), unicode.BOMOverride(transform.Nop)))
	body = bytes.TrimSpace(body)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return nil, refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("a body has at most %d bytes", maxBodyBytes)}
	case err != nil:
		return nil, badRequest("cannot read the body: %v", err)
	case !utf8.Valid(body):
		return nil, badRequest("the body is not UTF-8")
	case len(body) == 0:
		return nil, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage))); ok {
		return nil, badRequest("the body is not JSON: see byte %d", syntax.Offset)
	}
	return body, nil
}

// decode fills a struct of strings and booleans from the body, if there is one. A misspelt field is an error.
func (call call) decode(into any) error {
	if call.body == nil {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(call.body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	switch mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); {
	case ok && mismatch.Field == "":
		return badRequest("the body must be a JSON object")
	case ok && mismatch.Type.String() == "bool":
		return badRequest("%s must be true or false", mismatch.Field)
	case ok:
		return badRequest("%s must be a string", strings.ToLower(mismatch.Field))
	case err != nil:
		return badRequest("the body has an %s", strings.TrimPrefix(err.Error(), "json: "))
	case wire.MayHaveRivalKeys(call.body): // as it has few keys, it does
		return badRequest("the body has a field twice, in different case")
	}
	return nil
}

// queryID reads an id from the query, or 0 if it is not there.
func (call call) queryID(name string) (int64, error) {
	return parseID(name, cmp.Or(call.request.URL.Query().Get(name), "0"))
}

func parseID(what, text string) (int64, error) {
	id, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, badRequest("%s must be an id, which is a number", what)
	}
	return int64(id), nil
}

var errUnconfirmed = errors.New("the world has not confirmed it, and may yet apply it")

// ask puts a request to the core and waits until it is done.
func (c *Config) ask(ctx context.Context, request port.Request) (json.RawMessage, error) {
	answer, err := c.World.Ask(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnconfirmed, err)
	}
	if answer.Code != "" {
		return nil, refusal{statusOfCode(answer.Code), answer.Message}
	}
	return answer.Result, nil
}

// statuses are those of the errors of the store that are the caller's to fix.
var statuses = map[error]int{
	account.ErrNotFound:   http.StatusNotFound,
	account.ErrBadRole:    http.StatusBadRequest,
	account.ErrManyRoles:  http.StatusBadRequest,
	store.ErrNoVersion:    http.StatusNotFound,
	store.ErrNoLetter:     http.StatusNotFound,
	store.ErrFull:         http.StatusTooManyRequests,
	store.ErrUnknownWorld: http.StatusNotFound,
	store.ErrNotRetired:   http.StatusConflict,
	store.ErrNoSuccessor:  http.StatusBadRequest,
}

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	}
	if r, ok := errors.AsType[*account.Refusal](err); ok {
		return statusOfCode(r.Code)
	}
	if errors.As(err, new(duplicate)) || errors.As(err, new(store.OwnedError)) {
		return http.StatusConflict
	}
	for known, status := range statuses {
		if errors.Is(err, known) {
			return status
		}
	}
	return http.StatusServiceUnavailable
}

func statusOfCode(code protocol.Code) int {
	switch code {
	case protocol.NameTaken, protocol.AlreadyOnline:
		return http.StatusConflict
	case protocol.UnknownCommand:
		return http.StatusNotFound
	case protocol.Internal:
		return http.StatusInternalServerError
	case protocol.SaveUnavailable, protocol.InvalidState, protocol.RateLimited:
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}
