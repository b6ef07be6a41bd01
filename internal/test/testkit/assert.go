package testkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal ends the test unless two values are deeply equal. The failure names them by what, if that is given.
func Equal[T any](t testing.TB, got, want T, what ...string) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		differ(t, got, want, what)
	}
}

// Identical is [Equal] by ==, so two pointers or errors that are only alike fail it.
func Identical[T comparable](t testing.TB, got, want T, what ...string) {
	t.Helper()
	if got != want {
		differ(t, got, want, what)
	}
}

func differ(t testing.TB, got, want any, what []string) {
	t.Helper()
	t.Fatalf("%s\ngot  %+v\nwant %+v", strings.Join(what, " "), got, want)
}

// ErrorIs ends the test unless err is, or wraps, the one wanted.
func ErrorIs(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

// ErrorSays ends the test unless err is one line that holds the cause.
func ErrorSays(t testing.TB, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got the error %v, want one line that says %q", err, cause)
	}
}

// Contains expects a text to contain each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// PanicOf runs a function and returns the text of its panic, or "" if it had none.
func PanicOf(run func()) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = fmt.Sprint(cause)
		}
	}()
	run()
	return ""
}

// Decode returns the value of some JSON, or ends the test.
func Decode[T any, Text ~string | ~[]byte](t testing.TB, text Text) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.200q", err, text)
	}
	return value
}
