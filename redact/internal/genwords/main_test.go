package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestTheGeneratedFileIsCurrent(t *testing.T) {
	want, err := generate("../..")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join("../..", output)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); run go generate ./redact", output, err)
	}
}

func TestReadLists(t *testing.T) {
	const sizes = "package p\ntype Size string\nconst (\nSmall Size = \"small\"\nBig Size = \"big\"\n)\n"
	for source, want := range map[string]string{
		"type Origin string\ntype Count int\ntype hidden string":         "[{Size [small big]}] <nil>",
		"// Fit is:\n//\n//\t[Size] snug\n//\tloose\ntype Fit string":    "[{Fit [small big snug loose]} {Size [small big]}] <nil>",
		"// Fit is:\n//\n//\tsnug\ntype Fit string\nconst F Fit = \"f\"": `[] the comment on Fit does not list its constant "f"`,
		"// Fit is:\n//\n//\t[Size] big\ntype Fit string":                `[] Fit has "big" twice`,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(sizes+source), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(readLists(dir)); got != want {
			t.Errorf("%s:\ngot %s, want %s", source, got, want)
		}
	}
}
