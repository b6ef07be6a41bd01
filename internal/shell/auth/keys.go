package auth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
	"golang.org/x/time/rate"
)

const (
	keysTimeout    = 5 * time.Second
	keysRefresh    = 10 * time.Minute // so a withdrawn key stops working
	unknownKeyGap  = 5 * time.Second  // the least time between fetches for key ids that we do not know
	unknownKeyWait = 2 * time.Second
	maxKeySetBytes = 1 << 20
)

func fetchKeys(ctx context.Context, address string, log *slog.Logger) (keyfunc.Keyfunc, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return nil, errors.New("the JWKS URL is not a valid https:// or http:// URL")
	}
	keys := &publishedKeys{}
	fetched, err := jwkset.NewStorageFromHTTP(address, jwkset.HTTPClientStorageOptions{
		Client: &http.Client{Transport: usableKeys{log}},
		Ctx:    ctx, HTTPTimeout: keysTimeout, RefreshInterval: keysRefresh,
		RefreshErrorHandler: func(_ context.Context, err error) {
			keys.failures.Add(1)
			log.Warn("cannot refresh the JWT keys", "error", err)
		},
	})
	if err != nil {
		return nil, fmt.Errorf("cannot fetch the JWT keys from %s: %w", parsed.Redacted(), err)
	}
	if all, _ := fetched.KeyReadAll(ctx); len(all) == 0 {
		return nil, fmt.Errorf("there are no JWT keys at %s, or none of a kind that is known", parsed.Redacted())
	}
	keys.Storage, err = jwkset.NewHTTPClient(jwkset.HTTPClientOptions{
		HTTPURLs:          map[string]jwkset.Storage{parsed.Redacted(): fetched},
		RefreshUnknownKID: rate.NewLimiter(rate.Every(unknownKeyGap), 1),
		RateLimitWaitMax:  unknownKeyWait, // bounds the fetch too
	})
	if err != nil {
		return nil, err
	}
	return keyfunc.New(keyfunc.Options{Ctx: ctx, Storage: keys})
}

// publishedKeys tells a key that the issuer does not have from one that we could not ask it about.
type publishedKeys struct {
	jwkset.Storage
	failures atomic.Int64 // of fetches
}

func (k *publishedKeys) KeyRead(ctx context.Context, id string) (jwkset.JWK, error) {
	failures := k.failures.Load()
	key, err := k.Storage.KeyRead(ctx, id)
	switch {
	case err == nil:
		return key, nil
	case errors.Is(err, jwkset.ErrKeyNotFound) && k.failures.Load() == failures:
		return key, errors.New("the issuer does not publish the token's key")
	}
	return key, fmt.Errorf("%w: cannot look up the token's key just now", ErrUnavailable)
}

// usableKeys is a transport that drops from a key set whatever cannot check a signature,
// since jwkset gives up on a whole set at the first key that it finds fault with.
type usableKeys struct{ log *slog.Logger }

func (u usableKeys) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	var published struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxKeySetBytes)).Decode(&published); err != nil {
		return nil, fmt.Errorf("the answer is not a JSON key set of at most %d bytes: %w", maxKeySetBytes, err)
	}
	var usable jwkset.JWKSMarshal
	for _, text := range published.Keys {
		if key, err := readKey(text); err != nil {
			u.log.Debug("passing over a JWT key", "kid", key.KID, "reason", err)
		} else {
			usable.Keys = append(usable.Keys, key)
		}
	}
	body, err := json.Marshal(usable)
	return &http.Response{StatusCode: http.StatusOK, Request: request, Body: io.NopCloser(bytes.NewReader(body))}, err
}

func readKey(text []byte) (key jwkset.JWKMarshal, err error) {
	if err := json.Unmarshal(text, &key); err != nil {
		return key, err
	}
	if key.KTY == jwkset.KtyOct || key.USE == jwkset.UseEnc {
		return key, errors.New("it is not a public key for signatures")
	}
	// The URL vouches for the key. A certificate adds nothing, and issuers spell its thumbprint in different ways.
	key.X5C, key.X5T, key.X5TS256, key.X5U = nil, "", "", ""
	_, err = jwkset.NewJWKFromMarshal(key, jwkset.JWKMarshalOptions{Private: true}, jwkset.JWKValidateOptions{})
	return key, err
}
