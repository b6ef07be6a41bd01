package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/tickworld/tickworld/internal/account"
	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

const minPassword, maxPassword = 8, 256

var errPasswordLength = &account.Refusal{
	Code: protocol.InvalidPassword, Message: fmt.Sprintf("a password has at least %d characters, and at most %d bytes", minPassword, maxPassword),
}

// spellings returns the forms in which a password may have been hashed, the likeliest first. New hashes are of the
// composed form. Those of format 1 are of whatever a keyboard sent, whose least length was counted in bytes.
func spellings(password port.Secret) (forms []port.Secret) {
	typed := string(password)
	for _, form := range []string{norm.NFC.String(typed), typed, norm.NFD.String(typed)} {
		if len(form) >= minPassword && len(form) <= maxPassword && !slices.Contains(forms, port.Secret(form)) {
			forms = append(forms, port.Secret(form))
		}
	}
	return forms
}

// HashPassword returns the hash to store for a new password, waiting its turn with the logins.
// It fails with a [*account.Refusal] if the password has the wrong length or the queue is full.
func (c *Checker) HashPassword(ctx context.Context, password port.Secret) (port.Secret, error) {
	composed := norm.NFC.String(string(password))
	if utf8.RuneCountInString(composed) < minPassword || len(composed) > maxPassword {
		return "", errPasswordLength
	}
	h := newHash(c.config.hashKiB)
	if err := c.hashes.do(ctx, func() { h.key = h.derive(port.Secret(composed)) }); err != nil {
		return "", err
	}
	return h.encode(), nil
}

// matches reports whether a password has the stored hash. With none stored it takes
// just as long to say no, so the delay does not tell which names exist.
func (c *Checker) matches(ctx context.Context, stored, password port.Secret) (good bool, err error) {
	h := newHash(c.config.hashKiB)
	if stored != "" {
		if h, err = decodeHash(stored); err != nil {
			return false, err
		}
	}
	for _, form := range spellings(password) {
		err = c.hashes.do(ctx, func() { good = subtle.ConstantTimeCompare(h.derive(form), h.key) == 1 })
		if good || err != nil {
			break
		}
	}
	return good && stored != "", err
}

// hash is an argon2id hash. Each records its own cost, so a later release can raise that of new ones.
type hash struct {
	memory, passes uint32 // memory is in KiB
	lanes          uint8
	salt, key      []byte
}

func newHash(memory uint32) hash {
	h := hash{memory: memory, passes: 2, lanes: 1, salt: make([]byte, 16), key: make([]byte, 32)}
	rand.Read(h.salt)
	return h
}

func (h hash) derive(password port.Secret) []byte {
	return argon2.IDKey([]byte(password), h.salt, h.passes, h.memory, h.lanes, uint32(len(h.key)))
}

const phcFormat = "$argon2id$v=19$m=%d,t=%d,p=%d$%s" // and then the salt, a $ and the key

var phcBase64 = base64.RawStdEncoding

func (h hash) encode() port.Secret {
	return port.Secret(fmt.Sprintf(phcFormat, h.memory, h.passes, h.lanes, phcBase64.EncodeToString(h.salt)+"$"+phcBase64.EncodeToString(h.key)))
}

func decodeHash(encoded port.Secret) (h hash, err error) {
	var rest string
	var saltErr, keyErr error
	_, err = fmt.Sscanf(string(encoded), phcFormat, &h.memory, &h.passes, &h.lanes, &rest)
	salt, key, _ := strings.Cut(rest, "$")
	h.salt, saltErr = phcBase64.DecodeString(salt)
	h.key, keyErr = phcBase64.DecodeString(key)
	sane := h.memory <= 1<<20 && h.passes >= 1 && h.passes <= 64 && h.lanes >= 1 && len(h.key) >= 16
	if errors.Join(err, saltErr, keyErr) != nil || !sane {
		return hash{}, errors.New("the account's password hash is damaged: set a new password")
	}
	return h, nil
}
