// Package bench_test is `make bench`. It prints the tables in docs/performance.md.
//
// Each benchmark is one section, and -bench chooses among them:
//
//	make bench SECTIONS='Peers|Growth'
//	make bench SECTIONS=Peers BENCHFLAGS='-url http://127.0.0.1:8000/admin/ -selector "#id_username"'
//
// Times are medians in milliseconds. A wrong answer, from the library or from a peer,
// fails its section.
package bench_test

import (
	"flag"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

var (
	rounds   = flag.Int("rounds", 5, "the fewest rounds behind a median")
	budget   = flag.Duration("budget", 1500*time.Millisecond, "how long further rounds are added")
	appURL   = flag.String("url", "", "a page that Peers and FirstCall time in place of their own")
	appField = flag.String("selector", targetCSS, "CSS for one text field in the top document of -url; the benchmark types into it")
	binary   = flag.String("command", "", "the absolute path of a built controlprobe, for Command")
)

func TestMain(m *testing.M) { bt.Main(m) }
