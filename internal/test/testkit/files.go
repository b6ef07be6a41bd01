package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Root returns the folder of the module.
func Root() string { return root }

// root is found from where the test starts, since -trimpath leaves no source paths in a program.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Read returns the text of a file.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	return string(text)
}

// ReadSource is [Read] for a path within the module.
func ReadSource(t testing.TB, path string) string {
	t.Helper()
	return Read(t, filepath.Join(Root(), path))
}

// ReadAll returns the text of every file under a folder, by its path there.
func ReadAll(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = Read(t, filepath.Join(dir, path))
		}
		return err
	}))
	return files
}

// Write writes a file, and returns its path.
func Write(t testing.TB, path, text string) string {
	t.Helper()
	Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
