package bridge

import (
	"crypto/tls"
	"testing"
)

// Trust makes dials use config until the test ends.
func Trust(t *testing.T, config *tls.Config) {
	tlsConfig = config
	t.Cleanup(func() { tlsConfig = nil })
}
