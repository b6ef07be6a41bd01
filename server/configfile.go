package server

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/alecthomas/kong"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// applyFile checks every key of a configuration file, and applies those that no stronger source
// has decided. It returns the [game] table as TOML.
func applyFile(path string, flags []*kong.Flag, decided map[*kong.Flag]bool) (gameSettings string, err error) {
	table, err := readTOML(path, flags)
	if err != nil {
		return "", err
	}
	seen := map[*kong.Flag]bool{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if game, ok := table[key].(map[string]any); ok && key == "game" {
			text, err := toml.Marshal(game)
			if err != nil {
				return "", fmt.Errorf("[game]: %w", err)
			}
			gameSettings = string(text)
			continue
		}
		flag, err := findSetting(flags, key)
		switch {
		case reflect.TypeOf(table[key]).Kind() == reflect.Map:
			err = errors.New("the only table is [game], and the engine's settings go above it")
		case err != nil:
		case flag.Name == "config":
			err = errors.New("one file cannot name another")
		case seen[flag]:
			err = errors.New("it is set twice, once with dashes")
		case decided[flag]:
			err = applyKey(flag, table[key], reflect.New(flag.Target.Type()).Elem())
		default:
			err = applyKey(flag, table[key], flag.Target)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", toml.Key{key}, err)
		}
		seen[flag] = true
	}
	return gameSettings, nil
}

func readTOML(path string, flags []*kong.Flag) (table map[string]any, err error) {
	data, err := os.ReadFile(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, cause.Err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil { // Notepad can save UTF-16
		return nil, err
	}
	err = toml.Unmarshal(data, &table)
	syntax, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return table, err
	}
	lines := strings.Split(string(data), "\n")
	line := lines[min(max(syntax.Position.Line, 1), len(lines))-1]
	key, _, _ := strings.Cut(line, "=")
	message := syntax.Message
	if flag, _ := findSetting(flags, strings.TrimSpace(key)); flag != nil && flag.Tag.Has("secret") {
		message = flag.Name + " must be set once, to one value in single quotes" // the parser's message would quote it
	} else if strings.Contains(line, `\`) {
		message += "; " + backslashHint
	} else if flag != nil && flag.Target.Kind() != reflect.Bool && !strings.ContainsAny(line, `"'`) {
		message += `; anything but a number needs quotes, as in grace = "60s"`
	}
	return nil, fmt.Errorf("line %d: %s", syntax.Position.Line, message)
}

// applyKey gives a setting a TOML value, by way of the text that its flag would have had.
func applyKey(flag *kong.Flag, value any, target reflect.Value) error {
	items, isList := value.([]any)
	switch kind := target.Kind(); {
	case !isList:
		items = []any{value}
	case kind != reflect.Slice && kind != reflect.Struct: // a position is a list of three
		return errors.New("expected one value, not a list")
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if _, quoted := item.(string); !quoted && target.Kind() == reflect.String {
			return errors.New("expected text in quotes")
		}
		texts[i] = fmt.Sprint(item)
		if number, ok := item.(float64); ok {
			texts[i] = strconv.FormatFloat(number, 'f', -1, 64) // so that 1e6 is a whole number
		}
	}
	return parseSetting(flag.Tag, strings.Join(texts, ","), target)
}
