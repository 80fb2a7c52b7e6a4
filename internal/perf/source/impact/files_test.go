package impact

import (
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/source/compiled/compiledtest"
)

func TestWhichFilesABinaryMayRead(t *testing.T) {
	opens, untraced := FileAccess{Dir: "p", Opens: true}, FileAccess{Dir: "p", Opens: true, Untraced: true}
	for _, test := range []struct {
		access     FileAccess
		file, read string
		want       bool
	}{
		{FileAccess{Dir: "p"}, "p/rules.txt", "", false},
		{opens, "p/rules.txt", "", true},
		{opens, "p/deep/er/link", "", true},
		{opens, "pp/rules.txt", "", false},
		{FileAccess{Dir: ".", Opens: true}, "rules.txt", "", true},
		{opens, "p/README.md", "p/rules.txt", false},
		{opens, "p/README.md", "p/README.md", true},
		{opens, "p/.github/ci.yml", "", false},
		{opens, "p/p.go", "p/rules.txt", false},
		{opens, "p/testdata/a.go", "", true},
		{opens, "corpus/b.go", "corpus", true},
		{opens, "corpus/b.md", "corpus/a.md", true},
		{opens, "corpus/b.bin", "corpus/a.txt", true},
		{opens, "corpus/b.bin", "other/a.bin", false},
		{untraced, "corpus/b.bin", "", true},
		{untraced, "LICENSE", "", false},
	} {
		if got := test.access.WhyItReads(test.file, Trace{Paths: strings.Fields(test.read)}); (got != "") != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestImportsShowWhetherFilesCanBeOpened(t *testing.T) {
	wants := map[string]FileAccess{
		"fmt": {}, "encoding/json": {}, "os": {Opens: true}, "html/template": {Opens: true}, "go/importer": {Opens: true}, "syscall": {Opens: true, Untraced: true},
	}
	files := map[string]string{"go.mod": "module m\ngo 1.26\n"}
	for imported := range wants {
		files[imported+"/p_test.go"] = "package p\nimport _ \"testing\"\nimport _ \"" + imported + "\"\n"
	}
	module := compiledtest.Module(t, files)
	if _, err := module.Load(t.Context(), []string{"./..."}); err != nil {
		t.Fatal(err)
	}
	for imported, want := range wants {
		if got := FileAccessOf(module.Graph, "m/"+imported, ""); got != want {
			t.Errorf("with %s: %+v", imported, got)
		}
	}
}
