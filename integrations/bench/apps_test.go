//go:build apps

package bench_test

import (
	"testing"

	"github.com/controlprobe/controlprobe/internal/apps"
)

// BenchmarkApps is BenchmarkPeers and BenchmarkFirstCall on real apps.
func BenchmarkApps(b *testing.B) {
	b.Setenv("NO_TOUR", "1")
	pages := []page{
		{name: "Django's admin, an order form", url: apps.Django(b) + "/signed-in/", selector: "#id_reference"},
		{name: "Node-RED, a node's edit tray", url: apps.NodeRED(b) + "/#node/inject1/edit", selector: "#node-input-name"},
	}
	versusPeers(b, pages)
	firstAndLater(b, "The first call in an app", pages)
}
