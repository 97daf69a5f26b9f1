package probetest

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
)

// The flag has a prefix, so that a test's own -update does not clash with it.
var update = flag.Bool("probetest.update", false, "rewrite probetest golden files")

// maxFileBytes is the size of the largest golden file.
const maxFileBytes = 1 << 20

// readFile stops one byte past maxFileBytes, so that a parser can tell a file that is too large.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

func writeFile(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, data, 0o600))
}
