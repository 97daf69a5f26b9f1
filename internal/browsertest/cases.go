package browsertest

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// Case is a page where an agent tried to fill #target: see the README beside them.
type Case struct {
	Name, URL         string
	Findings, Allowed []string
	Sensitive         bool
}

// Cases serves the failed-fill cases in dir, and lists them.
func Cases(dir string) []Case {
	Mount(dir)
	var cases []Case
	for _, path := range Must(filepath.Glob(filepath.Join(dir, "*", "case.json"))) {
		name := filepath.Base(filepath.Dir(path))
		c := Case{Name: name, URL: Origin("a") + "/" + name + "/index.html"}
		if err := json.Unmarshal(Must(os.ReadFile(path)), &c); err != nil {
			panic(err)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		panic("no cases in " + dir)
	}
	return cases
}
