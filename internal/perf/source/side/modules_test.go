package side

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/source/checkout"
)

func TestAPatternIsLookedUpInItsModule(t *testing.T) {
	root := t.TempDir()
	for dir, module := range map[string]string{".": "m", "sub": "m/sub", "sub/deep": "other", "testdata/x": "x", "vendor/y": "y"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, dir, "go.mod"), []byte("module "+module+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		pattern string
		crosses bool
		want    string
	}{
		{"./p", false, "[{R ./p}] []"},
		{"./sub/p", false, "[{R/sub ./p}] []"},
		{"m/sub/p", false, "[{R/sub m/sub/p}] []"},
		{"m/subway", false, "[{R m/subway}] []"},
		{"strings", false, "[{R strings}] []"},
		{"./...", false, "[{R ./...}] [R/sub/deep R/sub]"},
		{"./sub/...", false, "[{R/sub ./...}] [R/sub/deep]"},
		{"./p/...", true, "[{R ./p/...}] []"},
		{"./...", true, "[{R ./...} {R/sub/deep ./...} {R/sub ./...}] []"},
	} {
		s := &Side{Tree: checkout.InPlace(root), Spec: Spec{Scope: Scope{CrossesModules: test.crosses}}}
		if got := filepath.ToSlash(strings.ReplaceAll(fmt.Sprint(s.lookups(test.pattern)), root, "R")); got != test.want {
			t.Errorf("%+v: %s", test, got)
		}
	}
}
