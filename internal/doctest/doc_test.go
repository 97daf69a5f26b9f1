// Package doctest_test keeps the manual in step with the code.
package doctest_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/redact"
)

var project = os.DirFS("../..")

func read(name string) string { return string(bt.Must(fs.ReadFile(project, name))) }

func pages() []string {
	return append(bt.Must(fs.Glob(project, "docs/*.md")), "README.md", "CHANGELOG.md")
}

func TestEverySnippetIsFromCodeThatCompiles(t *testing.T) {
	var sources []string
	for _, pattern := range []string{"*/*.go", "*/*/*.go", "examples/*/*/*.go"} {
		for _, name := range bt.Must(fs.Glob(project, pattern)) {
			sources = append(sources, read(name))
		}
	}
	found := 0
	for _, page := range pages() {
		for _, snippet := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read(page), -1) {
			if found++; !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, snippet[1]) }) {
				t.Errorf("%s: no Go file holds:\n%s", page, snippet[1])
			}
		}
	}
	if found == 0 {
		t.Error("no snippets")
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(read(page), -1) {
			data, err := fs.ReadFile(project, path.Join(path.Dir(page), cmp.Or(link[1], path.Base(page))))
			text := strings.NewReplacer(" ", "-", "'", "").Replace(strings.ToLower(string(data)))
			if err != nil || link[2] != "" && !strings.Contains(text, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s is broken", page, link[0])
			}
		}
	}
}

func TestEveryWordOfAnOutcomeIsExplained(t *testing.T) {
	// The steps that follow only a fill are listed last.
	steps := redact.Next("").Words()
	fillOnly := slices.Index(steps, redact.NextChangeText)
	for page, words := range map[string]string{
		"docs/report.md":   fmt.Sprint(redact.State("").Words(), redact.Reason("").Words(), redact.Relation("").Words()),
		"docs/recovery.md": fmt.Sprint(redact.Status("").Words(), steps[:fillOnly], redact.CoverKind("").Words(), redact.HiddenBy("").Words()),
		"docs/fill.md": fmt.Sprint(redact.Match("").Words(), redact.Focus("").Words(), redact.Caret("").Words(),
			redact.Verdict("").Words(), redact.Sign("").Words(), redact.Validity("").Words(), steps[fillOnly:]),
	} {
		for _, word := range regexp.MustCompile(`\w+`).FindAllString(words, -1) {
			if !strings.Contains(read(page), "`"+word+"`") {
				t.Errorf("%s does not explain %s", page, word)
			}
		}
	}
	for _, kind := range redact.Kind("").Words() {
		row := fmt.Sprintf("\\| `%s` \\| `%s` \\| .* \\| %s \\|", kind, kind.Class(), regexp.QuoteMeta(kind.Advice()))
		if !regexp.MustCompile(row).MatchString(read("docs/findings.md")) {
			t.Errorf("docs/findings.md has no row for %s with its class and advice", kind)
		}
	}
}

func TestEveryFileAndMakeTargetThatIsNamedExists(t *testing.T) {
	inProject := regexp.MustCompile("`((?:adapters|cmd|examples|internal|probe|redact|scripts)/[\\w./-]+)`")
	// The changelog names what has gone.
	for _, page := range slices.DeleteFunc(pages(), func(page string) bool { return page == "CHANGELOG.md" }) {
		for _, name := range inProject.FindAllStringSubmatch(read(page), -1) {
			if _, err := fs.Stat(project, name[1]); err != nil {
				t.Errorf("%s: there is no %s", page, name[1])
			}
		}
		for _, target := range regexp.MustCompile("`make ([\\w-]+)`").FindAllStringSubmatch(read(page), -1) {
			if !regexp.MustCompile(`(?m)^([\w-]+ )*` + target[1] + `( [\w-]+)*:`).MatchString(read("Makefile")) {
				t.Errorf("%s: the Makefile has no target %s", page, target[1])
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	for _, page := range bt.Must(fs.Glob(project, "docs/*.md")) {
		if !strings.Contains(read("README.md"), "]("+page+") |") {
			t.Errorf("README.md has no row for %s", page)
		}
	}
}
