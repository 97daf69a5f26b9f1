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
	for _, want := range []string{"text empty", "target found in frame 1: covered (frame above)", "1 input, 1 sensitive", "text equal"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("no %q in its place in:\n%s", want, &out)
		}
	}
}
