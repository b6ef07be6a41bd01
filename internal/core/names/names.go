// Package names decides what a player may be called, which spellings are one player, and which names look alike.
package names

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	maxLength    = 32 // code points, with an emoji as one
	maxBytes     = 16 * maxLength
	stackedMarks = 3 // enough for any script, too few to scribble over the next line
)

// ErrEmpty is the error for a name with nothing in it but spaces.
var ErrEmpty = errors.New("the name is empty")

var errTooLong = fmt.Errorf("a name has at most %d characters, in %d bytes", maxLength, maxBytes)

// Clean returns a name as it is displayed, or says why it cannot be one.
func Clean(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", ErrEmpty
	}
	if len(typed) > maxBytes {
		return "", errTooLong
	}
	// Many keyboards' ´ serves as an apostrophe. The profile would make it a space and a stray accent.
	name, err := tidy(strings.ReplaceAll(typed, "´", "'"))
	if err != nil || !utf8.ValidString(typed) || strings.ContainsFunc(name, invisible) {
		return "", errors.New("a name may hold letters, digits, punctuation, spaces and emoji, but no invisible, control or unknown characters")
	}
	if tooLong(name) {
		return "", errTooLong
	}
	if strings.Trim(name, "./") == "" {
		return "", errors.New("a name cannot be only dots and slashes") // no URL could name it
	}
	if strayMarks(name) {
		return "", errors.New("a name cannot start with an accent or pile them up")
	}
	if plain := norm.NFKC.String(name); uses(plain, unicode.Latin) && uses(plain, unicode.Cyrillic, unicode.Greek) {
		return "", errors.New("a name cannot mix Latin letters with Cyrillic or Greek ones")
	}
	return name, nil
}

// Key returns what all spellings of one name share, or "" if it is not a valid name.
// Accounts are stored under it, so the key of a valid name must never change.
func Key(typed string) string {
	name, err := Clean(typed)
	if err != nil {
		return ""
	}
	return norm.NFKC.String(cases.Fold().String(withoutStyling(norm.NFKC.String(name))))
}

func tooLong(name string) bool {
	if utf8.RuneCountInString(name) <= maxLength {
		return false
	}
	return len(name) > maxBytes || utf8.RuneCountInString(anyEmoji.ReplaceAllLiteralString(name, standIn)) > maxLength
}

// invisible reports the blank characters that the nickname profile lets through.
func invisible(r rune) bool { return r == '\u2800' || r == '\U0001D159' }

// strayMarks reports a mark with nothing to sit on, or a pile. Marks that stand beside their letter, as Burmese vowels do, make no pile.
func strayMarks(name string) bool {
	based, stacked := false, 0
	for _, r := range name {
		switch {
		case !unicode.IsMark(r):
			based, stacked = r != ' ', 0
		case !based:
			return true
		case !unicode.Is(unicode.Mc, r):
			if stacked++; stacked > stackedMarks {
				return true
			}
		}
	}
	return false
}

func uses(name string, scripts ...*unicode.RangeTable) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, scripts...) })
}
