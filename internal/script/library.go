package script

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// Library is a set of ES modules, ready to be installed in isolated worlds.
//
// A module may use only `import { a, b } from './file.js';` and `export` before
// a function or a const. Exported names share one space. Apart from an inline
// @type, a comment has lines to itself. No string spans lines.
type Library struct {
	key     string // names the library in a world, so that two versions never meet
	modules map[string]module
}

type module struct {
	imports []string
	source  string
}

var (
	importLine = regexp.MustCompile(`import (\{[^}]*\}) from '\./(\w+)\.js';`)
	inlineType = regexp.MustCompile(`/\*\* @type .*? \*/ ?`)
	exportLine = regexp.MustCompile(`(?m)^export ((?:function|const) (\w+))`)
)

// NewLibrary reads every .js file in dir.
func NewLibrary(files fs.FS, dir string) *Library {
	l := &Library{modules: map[string]module{}}
	paths, _ := fs.Glob(files, dir+"/*.js") // the pattern is well formed
	hash := sha256.New()
	for _, path := range paths {
		data, err := fs.ReadFile(files, path)
		if err != nil {
			panic(err)
		}
		name := strings.TrimSuffix(strings.TrimPrefix(path, dir+"/"), ".js")
		l.modules[name] = compile(name, strip(string(data)))
		hash.Write(data)
	}
	l.key = fmt.Sprintf("controlprobe %x", hash.Sum(nil)[:6])
	return l
}

// compile turns a module into a statement that adds its exports to `library`.
// Two calls may install at once, so a module that is there already is kept.
func compile(name, source string) module {
	var m module
	var exports []string
	for _, match := range importLine.FindAllStringSubmatch(source, -1) {
		m.imports = append(m.imports, match[2])
	}
	for _, match := range exportLine.FindAllStringSubmatch(source, -1) {
		exports = append(exports, match[2])
	}
	source = importLine.ReplaceAllString(source, "const $1 = library.exports;")
	source = exportLine.ReplaceAllString(source, "$1")
	m.source = fmt.Sprintf("if (!library.modules.includes('%[1]s')) {\n%[2]s\nObject.assign(library.exports, {%[3]s});\nlibrary.modules.push('%[1]s');\n}\n",
		name, source, strings.Join(exports, ","))
	return m
}

// missing returns the source that a world with the modules in have still needs
// for the named one, imports first, and what it will have then.
func (l *Library) missing(have []string, name string) (source string, after []string) {
	if slices.Contains(have, name) {
		return "", have
	}
	for _, needed := range l.modules[name].imports {
		var more string
		more, have = l.missing(have, needed)
		source += more
	}
	return source + l.modules[name].source, append(slices.Clip(have), name)
}

// strip drops comments and indentation, which are half of the source.
func strip(source string) string {
	var kept []string
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(inlineType.ReplaceAllString(line, ""))
		comment := strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/**") || strings.HasPrefix(line, "*")
		if line != "" && !comment {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
