package main

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// list is the closed list of one type.
type list struct {
	Type  string
	Words []string
}

// Variable is the name under which the generated file holds the list.
func (l list) Variable() string { return strings.ToLower(l.Type[:1]) + l.Type[1:] + "Words" }

// readLists returns the lists of the package in dir, sorted by type.
func readLists(dir string) ([]list, error) {
	pkg, err := readPackage(dir)
	if err != nil {
		return nil, err
	}
	var lists []list
	for _, t := range pkg.Types {
		if types.ExprString(t.Decl.Specs[0].(*ast.TypeSpec).Type) != "string" || t.Name == "Origin" {
			continue
		}
		words := wordsOf(pkg, t)
		for _, constant := range constants(t) {
			if !slices.Contains(words, constant) {
				return nil, fmt.Errorf("the comment on %s does not list its constant %q", t.Name, constant)
			}
		}
		for i, word := range words {
			if slices.Index(words, word) < i {
				return nil, fmt.Errorf("%s has %q twice", t.Name, word)
			}
		}
		lists = append(lists, list{t.Name, words})
	}
	return lists, nil
}

// readPackage returns what go doc shows of the package in dir.
func readPackage(dir string) (*doc.Package, error) {
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		if filepath.Base(name) == output {
			continue
		}
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return doc.NewFromFiles(positions, files, dir)
}

func wordsOf(pkg *doc.Package, t *doc.Type) (words []string) {
	for _, entry := range indented(t.Doc) {
		if i := slices.IndexFunc(pkg.Types, func(other *doc.Type) bool { return entry == "["+other.Name+"]" }); i >= 0 {
			words = append(words, wordsOf(pkg, pkg.Types[i])...)
		} else {
			words = append(words, entry)
		}
	}
	if words == nil {
		return constants(t)
	}
	return words
}

// indented returns the words on the indented lines of a comment.
func indented(comment string) (words []string) {
	for line := range strings.Lines(comment) {
		if strings.HasPrefix(line, "\t") {
			words = append(words, strings.Fields(line)...)
		}
	}
	return words
}

// constants returns the values of t's constants.
func constants(t *doc.Type) (values []string) {
	for _, group := range t.Consts {
		for _, spec := range group.Decl.Specs {
			values = append(values, strings.Trim(spec.(*ast.ValueSpec).Values[0].(*ast.BasicLit).Value, `"`))
		}
	}
	return values
}
