package main

import (
	"strings"
	"testing"
)

func TestTheDemoFailsProbesAndFills(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	rest := out.String()
	for _, want := range []string{"failed; next: dismiss", "covered (from outside its frame)", "1 input, 1 sensitive", "landed"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("no %q in its place in:\n%s", want, &out)
		}
	}
}
