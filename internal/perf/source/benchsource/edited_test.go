package benchsource

import (
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const internalTests = `package p

import (
	"math/rand"
	"testing"
)

const (
	small = iota
	large
)

var table = []int{1, 2}

//go:embed a.txt
var text string

var Exported = 1

type reader struct{ n int }

func (r *reader) Read() int { return 10 }

func (p Product) cheat() int { return 20 }

func helper() int { return table[large] }

func init() { println("start") }

func TestMain(m *testing.M) { m.Run() }

func TestOther(t *testing.T) { println("test") }

func BenchmarkHelper(b *testing.B) { Work(helper(), text) }

func BenchmarkType(b *testing.B) { Use(&reader{}); New().cheat() }

func BenchmarkShadow(b *testing.B) {
	table := rand.Int()
	Work(table, 4)
}
`

const externalTests = `package p_test

import (
	"testing"

	"example.com/go-p"
)

func BenchmarkExternal(b *testing.B) { p.Work(p.Exported) }
`

func writeFiles(t *testing.T, edit *strings.Replacer) []*File {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for name, source := range map[string]string{"p_test.go": internalTests, "x_test.go": externalTests} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(edit.Replace(source)), 0o666); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return new(Cache).Files(paths)
}

func TestEdited(t *testing.T) {
	type edits = map[string]string
	all := func(name string) edits {
		return edits{"Helper": name, "Type": name, "Shadow": name, "External": name}
	}
	for _, test := range []struct {
		name, from, to string
		want           edits
	}{
		{"comment", "func ", "// Words.\nfunc /* more */ ", nil},
		{"layout", "{ Work(helper(), text) }", "{\nWork(\nhelper(),\ntext,\n)\n}", nil},
		{"CRLF", "\n", "\r\n", nil},
		{"BOM", "package ", "\ufeffpackage ", nil},
		{"a test", `"test"`, `"other"`, nil},
		{"a new benchmark", "func TestOther", "func BenchmarkNew(b *testing.B) {}\nfunc TestOther", nil},
		{"own code", "table, 4", "table, 1", edits{"Shadow": "BenchmarkShadow"}},
		{"helper", "table[large]", "table[small]", edits{"Helper": "helper"}},
		{"variable", "{1, 2}", "{1, 3}", edits{"Helper": "table"}},
		{"iota", "\tlarge\n", "\tmedium\n\tlarge\n", edits{"Helper": "large"}},
		{"directive", "a.txt", "b.txt", edits{"Helper": "text"}},
		{"type", "n int", "n int8", edits{"Type": "reader"}},
		{"method", "return 10", "return 11", edits{"Type": "reader.Read"}},
		{"method of the package's type", "return 20", "return 21", edits{"Type": "Product.cheat"}},
		{"import", "math/rand", "math/rand/v2", edits{"Shadow": "BenchmarkShadow"}},
		{"export", "Exported = 1", "Exported = 2", edits{"External": "Exported"}},
		{"init", `"start"`, `"begin"`, all("init")},
		{"side effect", "var Exported", "var _ = Register()\nvar Exported", all("init")},
		{"TestMain", "m.Run()", "Tune(); m.Run()", all("TestMain")},
	} {
		t.Run(test.name, func(t *testing.T) {
			if !strings.Contains(internalTests, test.from) {
				t.Fatalf("nothing to edit: %q", test.from)
			}
			got := Edited(writeFiles(t, strings.NewReplacer()), writeFiles(t, strings.NewReplacer(test.from, test.to)))
			if !maps.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestWhatARemovedBenchmarkReached(t *testing.T) {
	const tests = "package p\nimport \"testing\"\nfunc helper() int { return Work() }\nfunc BenchmarkGone(b *testing.B) { helper() }\n"
	const product = "package p\nconst size = 1\nfunc Work() int { return size }\nfunc Other() int { return 2 }\nvar started = setUp()\nfunc setUp() int { return 3 }\n"
	side := func(tests, product string) []*File {
		positions := token.NewFileSet()
		return []*File{parse(positions, "p_test.go", []byte(tests)), parse(positions, "p.go", []byte(product))}
	}
	for _, test := range []struct{ from, to, want string }{
		{"return 2", "return 20", ""},
		{"size = 1", "size = 10", "size"},
		{"func Work", "func Renamed", "Work"},
		{"return 3", "return 30", "setUp"},
	} {
		changed := ChangedUnder(side(tests, product), side("package p", strings.Replace(product, test.from, test.to, 1)))
		if got := changed["Gone"]; got != test.want {
			t.Errorf("with %q: got %q, want %q", test.to, got, test.want)
		}
	}
}
