package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tickworld/tickworld/internal/config"
	"github.com/tickworld/tickworld/internal/tool/bindings"
)

type schemaCommand struct {
	All bool `help:"Include what players' clients never see: other components and resources, operators' commands and letters."`
}

func (c *schemaCommand) Run(s *config.Settings, p *Program) error {
	types, err := p.describe(s, c.All)
	if err == nil {
		_, err = p.Stdout.Write(types.JSONSchema())
	}
	return err
}

func (p *Program) describe(s *config.Settings, all bool) (*bindings.Game, error) {
	registry, err := p.Build(s.World, s.Game())
	if err != nil {
		return nil, err
	}
	return bindings.Read(registry.Rules(), all)
}

type generateCommand struct {
	TS        string `name:"ts" placeholder:"FILE" help:"Write TypeScript to a .ts file, or JavaScript with JSDoc types, which a page can import as it is, to a .js file."`
	CSharp    string `name:"csharp" placeholder:"FILE" help:"Write C# to this file."`
	Namespace string `placeholder:"NAME" help:"The C# namespace. By default the one that the file has, or else Bindings."`
	Check     bool   `help:"Write nothing, and fail if a file is missing or stale."`
}

var (
	validNamespace  = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)
	formerNamespace = regexp.MustCompile(`(?m)^namespace (\S+)`)
)

func (c *generateCommand) Run(s *config.Settings, p *Program) error {
	dialect, known := dialectOf(c.TS)
	switch {
	case c.TS == "" && c.CSharp == "":
		return errors.New("give --ts FILE, --csharp FILE or both")
	case c.TS != "" && !known:
		return fmt.Errorf("--ts %s: the name must end in .ts for TypeScript, or in .js for JavaScript", c.TS)
	case filepath.Clean(c.TS) == filepath.Clean(c.CSharp):
		return errors.New("--ts and --csharp name the same file")
	case c.Namespace != "" && !validNamespace.MatchString(c.Namespace):
		return fmt.Errorf("--namespace %s: expected a name such as MyGame.Net", c.Namespace)
	}
	types, err := p.describe(s, false)
	if err != nil {
		return err
	}
	return errors.Join(
		c.update(p, c.TS, func([]byte) []byte { return types.Script(dialect) }),
		c.update(p, c.CSharp, func(old []byte) []byte {
			namespace := "Bindings"
			if found := formerNamespace.FindSubmatch(old); found != nil {
				namespace = string(found[1])
			}
			return types.CSharp(cmp.Or(c.Namespace, namespace))
		}),
	)
}

func dialectOf(path string) (dialect bindings.Dialect, known bool) {
	switch extension := filepath.Ext(path); {
	case extension == ".js" || extension == ".mjs":
		return bindings.JavaScript, true
	case extension != ".ts" && extension != ".mts":
		return 0, false
	case strings.HasSuffix(path, ".d"+extension):
		return bindings.Declarations, true
	}
	return bindings.TypeScript, true
}

// update leaves a file that is up to date alone, so that nothing which watches it wakes.
func (c *generateCommand) update(p *Program, path string, generate func(old []byte) []byte) error {
	if path == "" {
		return nil
	}
	old, err := os.ReadFile(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	text := generate(old)
	switch {
	case bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), text): // git may have changed its line ends
		return nil
	case c.Check && missing:
		return fmt.Errorf("%s is missing: run generate without --check", path)
	case c.Check:
		return fmt.Errorf("%s is stale: run generate without --check", path)
	case len(old) > 0 && !bytes.Contains(old, []byte(bindings.Header)):
		return fmt.Errorf("%s was not written by generate, so it is left as it is: delete it, or name another file", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return err
	}
	_, err = fmt.Fprintln(p.Stdout, "wrote", path)
	return err
}
