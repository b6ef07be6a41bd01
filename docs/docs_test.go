// Package docs_test keeps the manual in step with the code.
package docs_test

import (
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickworld/tickworld/internal/test/testkit"
)

var (
	// A block of code, and the comment before it that says where a test runs it.
	block      = regexp.MustCompile("(?ms)^(?:<!-- (file|tutorial): (\\S+) -->\n+)?```(\\w*)\n(.*?)^```$")
	link       = regexp.MustCompile(`\]\(([^)#: ]*)(?:#([^)]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlugs = regexp.MustCompile(`[^\w -]`)
	indent     = regexp.MustCompile(`(?m)^[ \t]+`)
)

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("*/*.md")
	all := map[string]string{}
	for _, path := range append(paths, "README.md", "architecture.md", "../README.md", "../CHANGELOG.md") {
		all[path] = read(t, path)
	}
	return all
}

func TestCodeInTheDocsIsCodeThatRuns(t *testing.T) {
	for page, text := range pages(t) {
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			source, file, language, code := match[1], match[2], match[3], indent.ReplaceAllString(match[4], "")
			if source == "file" && !strings.Contains(indent.ReplaceAllString(read(t, "../"+file), ""), code) {
				t.Errorf("%s quotes what %s does not say:\n%s", page, file, code)
			}
			if source == "" && (language == "go" || language == "js" || language == "csharp") {
				t.Errorf("%s has code that no test runs:\n%s", page, code)
			}
		}
	}
}

// Go only compiles an example that has no Output comment, so such a one could never fail.
func TestExamplesInQuotedFilesAssert(t *testing.T) {
	for page, text := range pages(t) {
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			if file := match[2]; match[1] == "file" && strings.HasSuffix(file, "_test.go") {
				source, err := parser.ParseFile(token.NewFileSet(), "../"+file, nil, parser.ParseComments)
				testkit.Must(t, err)
				for _, example := range doc.Examples(source) {
					if example.Output == "" {
						t.Errorf("%s quotes %s, whose Example%s asserts no output", page, file, example.Name)
					}
				}
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for page, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(block.ReplaceAllString(text, ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || match[2] != "" && !hasHeading(read(t, target), match[2]) {
				t.Errorf("%s has the dead link %s", page, match[0])
			}
		}
	}
}

func hasHeading(text, slug string) bool {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		if strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == slug {
			return true
		}
	}
	return false
}

func TestTheContentsListEveryPage(t *testing.T) {
	contents := read(t, "README.md")
	for page := range pages(t) {
		if page != "README.md" && !strings.HasPrefix(page, "../") && !strings.Contains(contents, "("+page+")") {
			t.Errorf("docs/README.md does not link to %s", page)
		}
	}
}

var read = testkit.Read
