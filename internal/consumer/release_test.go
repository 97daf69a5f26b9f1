//go:build consumer

package consumer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

const (
	library    = "github.com/controlprobe/controlprobe"
	commandDir = "cmd/controlprobe"
)

var adapters = []string{"withchromedp", "withrod", "withplaywright"}

// shell runs programs in a directory, with more in their environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) with(env ...string) shell { return shell{s.t, s.dir, slices.Concat(s.env, env)} }

func (s shell) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return cmd
}

func (s shell) run(args ...string) string {
	s.t.Helper()
	output, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// release is the last commit, in a clone that is tagged as a release is.
type release struct {
	clone   string
	version string
	modules []string // as path@version
}

// newRelease takes its version from the command's go.mod, which names the library's next tag.
func newRelease(t *testing.T) release {
	r := release{clone: t.TempDir()}
	git := shell{t: t, dir: r.clone}
	git.run("git", "clone", "--quiet", "--no-tags", bt.Must(filepath.Abs("../..")), ".")
	r.version = r.libraryRequiredBy(commandDir)
	dirs := []string{commandDir}
	for _, adapter := range adapters {
		dirs = append(dirs, "adapters/"+adapter)
	}
	for _, dir := range dirs {
		if got := r.libraryRequiredBy(dir); got != r.version {
			t.Fatalf("%s/go.mod requires the library at %s, and must name the next release, %s", dir, got, r.version)
		}
		git.run("git", "tag", dir+"/"+r.version)
		r.modules = append(r.modules, library+"/"+dir+"@"+r.version)
	}
	git.run("git", "tag", r.version)
	r.modules = append(r.modules, library+"@"+r.version)
	return r
}

func (r release) read(path string) []byte { return bt.Must(os.ReadFile(filepath.Join(r.clone, path))) }

func (r release) libraryRequiredBy(dir string) string {
	return string(regexp.MustCompile(library + ` (v\S+)`).FindSubmatch(r.read(dir + "/go.mod"))[1])
}

// sources returns the environment for each way to get the release. Each has a module
// cache of its own, which keeps these versions out of the machine's.
func (r release) sources(t *testing.T) map[string][]string {
	here := shell{t: t, dir: t.TempDir()}
	proxyOf := func(cache string) string { return "file://" + filepath.ToSlash(cache) + "/cache/download" }
	others := proxyOf(here.run("go", "env", "GOMODCACHE")) + "," + here.run("go", "env", "GOPROXY")
	common := func(cache string) []string {
		// With -trimpath, both ways share what is compiled.
		return []string{"GOMODCACHE=" + cache, "GOFLAGS=-modcacherw -trimpath", "GOWORK=off", "GONOSUMDB=" + library}
	}
	fromGit := []string{"GOPROXY=" + others, "GOPRIVATE=" + library, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + r.clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + library}

	// The go command makes the zips, by the rules that a public proxy applies.
	zips := t.TempDir()
	here.with(append(common(zips), fromGit...)...).run(append([]string{"go", "mod", "download"}, r.modules...)...)
	return map[string][]string{
		"git URL":    append(common(t.TempDir()), fromGit...),
		"module zip": append(common(t.TempDir()), "GOPROXY="+proxyOf(zips)+","+others),
	}
}
