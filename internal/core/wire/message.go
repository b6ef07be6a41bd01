// Package wire decodes what clients send, checks other JSON from outside, and encodes the server's messages.
// Updates have a package of their own, delta.
package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tickworld/tickworld/internal/core/port"
	"github.com/tickworld/tickworld/net/protocol"
)

const (
	largestSeq    = 1<<53 - 1
	longestReason = 1024
	longestT      = 64 // it is echoed, and pongs that nobody reads stay in memory
)

// Encode returns a message from the server. Its fields are one of the structs of package protocol.
func Encode(kind protocol.Type, fields any) []byte {
	body, err := json.Marshal(fields)
	if err != nil {
		panic(err) // no protocol struct holds a value that can fail
	}
	return append([]byte(`{"type":"`+kind+`",`), body[1:]...)
}

// request reads numbers for itself, since package json would take a null, or a number in quotes.
type request struct {
	protocol.Request
	Dir  []jsontext.Value `json:"dir"`
	T    jsontext.Value   `json:"t"`
	Tick jsontext.Value   `json:"tick"`
	Seen jsontext.Value   `json:"seen"`
}

// Decode reads a client's message. If it is bad, the result has no Type and its Text says why.
// That text never quotes the message, which may hold a password.
func Decode(frame []byte) port.Message {
	if m, ok := decodePlainMove(frame); ok {
		return m
	}
	// Unlike encoding/json, jsonv2 matches keys exactly, so that a "Type" cannot override a "type".
	var request request
	normal, err := Normalize(frame)
	if err == nil {
		frame, err = normal, jsonv2.Unmarshal(normal, &request, lenient)
	}
	if err != nil { // without its seq, the client would wait for ever
		var only struct {
			Seq *int64 `json:"seq"`
		}
		if request.Seq = nil; jsonv2.Unmarshal(frame, &only, lenient) == nil {
			request.Seq = only.Seq
		}
	}
	var m port.Message
	if seq := request.Seq; seq != nil && *seq >= -largestSeq && *seq <= largestSeq {
		m.Seq, m.HasSeq = *seq, true
	} else if seq != nil && err == nil {
		err = errors.New("seq must be an integer below 2^53")
	}
	if err == nil {
		err = fill(&m, &request)
	}
	if err != nil {
		return port.Message{Seq: m.Seq, HasSeq: m.HasSeq, Text: Explain(err)}
	}
	return m
}

func fill(m *port.Message, r *request) error {
	m.Type = r.Type
	switch r.Type {
	case protocol.TypeLogin:
		m.Credentials = credentials(r)
		if r.Token != "" && r.Name == "" && r.JWT == "" && r.Secret == "" {
			m.Credentials.Player, m.Credentials.TokenHash = port.ReadRejoinToken(port.Secret(r.Token))
			break
		}
		m.Credentials.Create, m.Credentials.AskFirst = r.Create == nil || *r.Create, r.AskFirst
		m.Credentials.Guest = r.Guest && r.Name == "" && r.JWT == "" && r.Secret == ""
	case protocol.TypeAttach:
		m.Credentials = credentials(r)
		m.Credentials.Mode, m.Credentials.LastGeneration = cmp.Or(r.Mode, protocol.Control), r.Generation
		if mode := m.Credentials.Mode; mode != protocol.Control && mode != protocol.Observe {
			return errors.New(`mode must be "control" or "observe"`)
		}
	case protocol.TypeResume:
		m.Credentials = &port.Credentials{Token: port.Secret(r.Token), IgnorePongs: r.IgnorePongs}
		m.Credentials.Player, m.Credentials.TokenHash = port.ReadToken(m.Credentials.Token)
	case protocol.TypeClaim, protocol.TypeChangePassword, protocol.TypeRename, protocol.TypeLogoutEverywhere, protocol.TypeDeleteAccount:
		m.Credentials = credentials(r)
		m.Credentials.Secret, m.Credentials.NewPassword = port.Secret(r.Secret), port.Secret(r.NewPassword)
	case protocol.TypeMove:
		if len(r.Dir) != 3 || !number(r.Dir[0], &m.Dir.X) || !number(r.Dir[1], &m.Dir.Y) || !number(r.Dir[2], &m.Dir.Z) {
			return errors.New("dir must be three numbers")
		}
		if r.Tick != nil && string(r.Tick) != "null" && !readTick(r.Tick, m) {
			return errors.New("tick must be an integer")
		}
	case protocol.TypeCommand:
		m.Text, m.Args, m.Shape = r.Name, string(r.Args), r.Shape
		if r.Seen != nil && string(r.Seen) != "null" {
			if !number(r.Seen, &m.Seen) {
				return errors.New("seen must be a number")
			}
			m.Seen = max(m.Seen, 1) // the first tick; 0 would say that there is none
		}
	case protocol.TypePing:
		if m.Text = string(r.T); r.T != nil && (len(r.T) > longestT || !number(r.T, new(float64))) {
			return fmt.Errorf("t must be a number of at most %d characters", longestT)
		}
	case protocol.TypeSaveAndDisconnect:
		if len(r.Reason) > longestReason {
			return fmt.Errorf("reason must be at most %d bytes", longestReason)
		}
		m.Text = r.Reason
	case protocol.TypeLogout, protocol.TypeDurable:
	default:
		return errors.New("the message has no type that the server knows")
	}
	return nil
}

func number(text []byte, into *float64) bool {
	var err error
	*into, err = strconv.ParseFloat(string(text), 64)
	return err == nil
}

// readTick takes any integer. One that no world has reached is only long past, or far ahead.
func readTick(text []byte, m *port.Message) bool {
	var tick float64
	if !number(text, &tick) || tick != math.Trunc(tick) {
		return false
	}
	m.Tick, m.HasTick = uint64(max(0, min(tick, largestSeq))), true
	return true
}

func credentials(r *request) *port.Credentials {
	c := &port.Credentials{Name: r.Name, Password: port.Secret(r.Password), JWT: port.Secret(r.JWT), Rejoin: r.Rejoin, IgnorePongs: r.IgnorePongs}
	if r.Name == "" && r.JWT == "" {
		c.Secret = port.Secret(r.Secret)
	}
	return c
}

// Explain says why JSON could not be decoded, without Go's type names or any of the input.
func Explain(err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("not valid JSON, at byte %d", syntax.Offset)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("not valid JSON, at byte %d", syntax.ByteOffset+1)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return wrongType(mismatch.Field)
	}
	if mismatch, ok := errors.AsType[*jsonv2.SemanticError](err); ok {
		return wrongType(mismatch.JSONPointer.LastToken())
	}
	return err.Error()
}

func wrongType(field string) string {
	if field == "" {
		return "the value is of the wrong type"
	}
	return field + " is of the wrong type or out of range"
}
