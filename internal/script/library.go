package script

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Library is a set of ES modules, ready to be installed in isolated worlds. A
// module is named by its path without ".js".
//
// A module may use only `import { a, b } from './file.js';` on one line, and
// `export` before a function or a const. Exported names share one space. Apart
// from an inline @type, a comment has lines to itself. No string spans lines.
//
// `import * as file from './file.js';` defers a module that few calls need. It is sent
// when a call first uses it, and that call is then made again from its start.
type Library struct {
	key     string // names the library in a world, so that two versions never meet
	modules map[string]module
	owners  map[string]string // for each exported name, its module
}

type module struct {
	imports  map[string][]string // for each module that it needs, the names that it takes
	needs    []string            // the keys of imports, in the source's order
	deferred []string
	exports  []string
	source   string // a statement that adds the exports to `library`
}

var (
	importLine = regexp.MustCompile(`^import \{ ([\w, ]+) \} from '(\.[\w./]+)\.js';$`)
	deferLine  = regexp.MustCompile(`^import \* as (\w+) from '(\.[\w./]+)\.js';$`)
	exportLine = regexp.MustCompile(`^export ((?:function|const) (\w+).*)`)
	moduleWord = regexp.MustCompile(`^(import|export)\b`)
	inlineType = regexp.MustCompile(`/\*\* @type .*? \*/ ?`)
)

// Load reads every .js file in files. It refuses any that breaks the rules of a
// [Library], an import that leads nowhere, and an import cycle.
func Load(files fs.FS) (*Library, error) {
	l := &Library{modules: map[string]module{}, owners: map[string]string{}}
	hash := sha256.New()
	err := fs.WalkDir(files, ".", func(file string, _ fs.DirEntry, err error) error {
		name, isScript := strings.CutSuffix(file, ".js")
		if err != nil || !isScript {
			return err
		}
		data, err := fs.ReadFile(files, file)
		if err == nil {
			hash.Write(data)
			err = l.add(name, string(data))
		}
		if err != nil {
			return fmt.Errorf("script: %s: %w", file, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for name := range l.modules {
		if err := l.checkImports([]string{name}); err != nil {
			return nil, fmt.Errorf("script: %w", err)
		}
	}
	l.key = fmt.Sprintf("controlprobe %x", hash.Sum(nil)[:6])
	return l, nil
}

func (l *Library) add(name, source string) error {
	lines, err := codeLines(source)
	if err != nil {
		return err
	}
	m := module{imports: map[string][]string{}}
	for i, line := range lines {
		if match := importLine.FindStringSubmatch(line); match != nil {
			from := path.Join(path.Dir(name), match[2])
			m.needs, m.imports[from] = append(m.needs, from), append(m.imports[from], strings.Split(match[1], ", ")...)
			lines[i] = "const {" + match[1] + "} = library.exports;"
		} else if match := deferLine.FindStringSubmatch(line); match != nil {
			m.deferred = append(m.deferred, path.Join(path.Dir(name), match[2]))
			lines[i] = "const " + match[1] + " = (" + deferTo.source + ")(library.exports);"
		} else if match := exportLine.FindStringSubmatch(line); match != nil {
			if owner, taken := l.owners[match[2]]; taken {
				return fmt.Errorf("%s.js exports %s too", owner, match[2])
			}
			l.owners[match[2]], m.exports, lines[i] = name, append(m.exports, match[2]), match[1]
		} else if moduleWord.MatchString(line) {
			return fmt.Errorf("this form of import or export is not supported: %s", line)
		}
	}
	// Two calls may install at once, so a module that is there already is kept.
	m.source = fmt.Sprintf("if (!library.modules.includes('%[1]s')) {\n%[2]s\nObject.assign(library.exports, {%[3]s});\nlibrary.modules.push('%[1]s');\n}\n",
		name, strings.Join(lines, "\n"), strings.Join(m.exports, ","))
	l.modules[name] = m
	return nil
}

// checkImports follows the imports of the last module on a trail.
func (l *Library) checkImports(trail []string) error {
	name := trail[len(trail)-1]
	for _, from := range slices.Concat(l.modules[name].needs, l.modules[name].deferred) {
		for _, imported := range l.modules[name].imports[from] {
			if l.owners[imported] != from {
				return fmt.Errorf("%s.js imports %s, which %s.js does not export", name, imported, from)
			}
		}
		if _, exists := l.modules[from]; !exists {
			return fmt.Errorf("%s.js imports %s.js, which does not exist", name, from)
		}
		longer := append(slices.Clip(trail), from)
		if slices.Contains(trail, from) {
			return fmt.Errorf("import cycle: %s", strings.Join(longer, " > "))
		}
		if err := l.checkImports(longer); err != nil {
			return err
		}
	}
	return nil
}

// Key names the library in a world: see loader.js.
func (l *Library) Key() string { return l.key }

// List returns an exported list of words, such as `const A = ['b', 'c'];`, so that
// Go and the scripts need not each have a copy. It panics if there is none.
func (l *Library) List(name string) []string {
	match := regexp.MustCompile(`(?m)^const ` + name + ` = \['(.*)'\];$`).FindStringSubmatch(l.modules[l.owners[name]].source)
	if match == nil {
		panic("script: no list " + name)
	}
	return strings.Split(match[1], "', '")
}

// missing returns the source that a world with the modules in have still needs
// for the named one, imports first, and what it will have then.
func (l *Library) missing(have []string, name string, withDeferred bool) (source string, after []string) {
	m := l.modules[name]
	imports := m.needs
	if withDeferred {
		imports = slices.Concat(imports, m.deferred)
	} else if slices.Contains(have, name) {
		return "", have
	}
	for _, imported := range imports {
		var more string
		more, have = l.missing(have, imported, withDeferred)
		source += more
	}
	if slices.Contains(have, name) {
		return source, have
	}
	return source + m.source, append(slices.Clip(have), name)
}

// codeLines drops comments and indentation, which are half of the source.
func codeLines(source string) (lines []string, err error) {
	inComment := false
	for i, line := range strings.Split(source, "\n") {
		line = strings.TrimSpace(inlineType.ReplaceAllString(line, ""))
		switch {
		case inComment || strings.HasPrefix(line, "/*"):
			_, after, ends := strings.Cut(line, "*/")
			if inComment = !ends; after != "" {
				return nil, fmt.Errorf("line %d: code follows a comment", i+1)
			}
		case line == "", strings.HasPrefix(line, "//"):
		case strings.ContainsAny(line, standIns):
			return nil, fmt.Errorf("line %d: write any of %s as an escape", i+1, standIns)
		case strings.Count(line, "`")%2 == 1, strings.HasSuffix(line, `\`):
			return nil, fmt.Errorf("line %d: a string spans lines", i+1)
		case strings.Contains(line, " /*") && !strings.Contains(line, "*/"):
			return nil, fmt.Errorf("line %d: a comment starts after code and spans lines", i+1)
		default:
			lines = append(lines, line)
		}
	}
	if inComment {
		return nil, errors.New("a comment never ends")
	}
	return lines, nil
}
