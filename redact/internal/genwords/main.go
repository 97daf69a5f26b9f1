// Command genwords writes the list and the methods of each word type in package
// redact. They are written out for each type because go doc shows no methods for
// an alias of a generic type.
//
// Every exported string type but Origin is a word type. Its words are the
// indented block of its doc comment, where [T] stands for all the words of T.
// If it has no such block, they are its constants, in order.
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"text/template"
)

const output = "generated.go"

//go:embed methods.tmpl
var methods string

func main() {
	source, err := generate(".")
	if err == nil {
		err = os.WriteFile(output, source, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate returns the generated file for the package in dir.
func generate(dir string) ([]byte, error) {
	lists, err := readLists(dir)
	if err != nil {
		return nil, err
	}
	var source bytes.Buffer
	if err := template.Must(template.New("").Parse(methods)).Execute(&source, lists); err != nil {
		return nil, err
	}
	return format.Source(source.Bytes())
}
