package main

import (
	"strings"
	"testing"
)

func TestTheDemoPassesEachObstacle(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	rest := out.String()
	for _, want := range []string{"next: dismiss", "next: retarget", "landed", "next: open", "landed", "next: scroll", "landed"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("no %q in its place in:\n%s", want, &out)
		}
	}
}
