package dev

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tickworld/tickworld/internal/tool/dev/live"
)

// sources is where a game's files are. They are polled, not subscribed to: then it does not matter
// how an editor saves, and shared folders of containers and virtual machines work too.
type sources struct {
	game     string   // the folder of the main package
	module   string   // that holds it
	others   []string // the folders of packages and modules elsewhere that can be edited, as by a replace line
	embedded []embedding
	pages    []string // the folders with an embedded index.html
	config   string
}

type embedding struct{ dir, pattern string }

// list asks Go what the game is made of. If it cannot say, the sources stay as they were.
func (s *sources) list(ctx context.Context, g *guard) error {
	listing, err := runGo(ctx, g, s.game, "list", "-e", "-deps", "-json=Dir,Name,ImportPath,Module,EmbedPatterns,EmbedFiles")
	if err != nil {
		return err
	}
	s.others, s.embedded, s.pages = nil, nil, nil
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p struct {
			Dir, Name, ImportPath     string
			EmbedPatterns, EmbedFiles []string
			Module                    *struct {
				Dir     string
				Main    bool
				Replace *struct{ Version string }
			}
		}
		if err := packages.Decode(&p); err != nil {
			return err
		}
		if p.Module == nil || !p.Module.Main && (p.Module.Replace == nil || p.Module.Replace.Version != "") {
			continue
		}
		if p.Dir == s.game {
			if s.module = p.Module.Dir; p.Name != "main" && p.Name != "" {
				return fmt.Errorf("%s holds the package %s: name the folder of the game's main package", p.Dir, p.Name)
			}
		}
		s.others = append(s.others, p.Dir, p.Module.Dir)
		for _, pattern := range p.EmbedPatterns {
			s.embedded = append(s.embedded, embedding{p.Dir, strings.TrimPrefix(pattern, "all:")})
		}
		for _, name := range p.EmbedFiles {
			if filepath.Base(name) == "index.html" && p.ImportPath != engine+"/assets" {
				s.pages = append(s.pages, filepath.Join(p.Dir, filepath.Dir(name)))
			}
		}
	}
	s.others = slices.Compact(slices.Sorted(slices.Values(s.others)))
	return nil
}

const engine = "github.com/tickworld/tickworld"

// editorFiles matches what editors and tools keep beside a person's files.
var editorFiles = regexp.MustCompile(`^[.#]|(~|\.(tmp|bak|swp|orig|crswap)|___jb_\w+___)$|\.tmp[.-]|^(4913|node_modules)$`)

// file is enough of one to tell that it has changed.
type file struct {
	size, modified int64
	embedded       bool
}

// scan returns, by path, the files that bear on the game or its page.
func (s *sources) scan() map[string]file {
	files := map[string]file{}
	note := func(path string, embedded bool) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			files[path] = file{info.Size(), info.ModTime().UnixNano(), embedded}
		}
	}
	walk(s.module, func(path string) { // all of it, since an import may name a package that is yet to be written
		if isCode(path) || live.ForPage(path) && within(s.game, path) {
			note(path, false)
		}
	})
	for _, dir := range s.others {
		if within(s.module, dir) {
			continue
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if isCode(entry.Name()) && !editorFiles.MatchString(entry.Name()) {
				note(filepath.Join(dir, entry.Name()), false)
			}
		}
	}
	for _, e := range s.embedded {
		names, _ := fs.Glob(os.DirFS(e.dir), e.pattern)
		for _, name := range names {
			if !editorFiles.MatchString(filepath.Base(name)) {
				walk(filepath.Join(e.dir, name), func(path string) { note(path, true) })
			}
		}
	}
	note(s.config, false)
	return files
}

func isCode(path string) bool {
	name := filepath.Base(path)
	return name == "go.mod" || name == "go.sum" || name == "go.work" || strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

func within(dir, path string) bool {
	return dir != "" && strings.HasPrefix(path+string(filepath.Separator), dir+string(filepath.Separator))
}

// walk visits a file, or those under a folder, without editors' files and any that vanish meanwhile.
func walk(root string, visit func(path string)) {
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case path != root && editorFiles.MatchString(entry.Name()):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case !entry.IsDir():
			visit(path)
		}
		return nil
	})
}
