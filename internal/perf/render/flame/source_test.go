package flame

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

const sumSource = `package p

func Sum(xs []int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return sum
}
`

// module writes the module example.com/m, and returns its folder and the path of p/p.go.
func module(t *testing.T, source string) (dir, file string) {
	dir = t.TempDir()
	file = filepath.Join(dir, "p", "p.go")
	for path, text := range map[string]string{filepath.Join(dir, "go.mod"): "module example.com/m\n", file: source} {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir, filepath.ToSlash(file)
}

func TestSourceIsFoundByPathOrByPackage(t *testing.T) {
	dir, file := module(t, strings.ReplaceAll(sumSource, "\n", "\r\n"))
	for _, name := range []string{file, "example.com/m/p/p.go"} {
		p := cpu(t, 1, "example.com/m/p.Sum@"+name+":3:5 70", "example.com/m/p.Sum@"+name+":3:4 30")
		expect(t, Of(p).Text(), "70.0% p.go:5 p.Sum\n")
		g := Of(p.WithSource(t.Context(), dir))
		expect(t, g.Text(), "70.0% p.go:5 sum += x\n")
		expect(t, page(t, g), `"\treturn sum"`, "!"+dir, `!"newer"`)
	}
}

func TestOtherSourceIsNotShown(t *testing.T) {
	for _, source := range []string{"\n" + sumSource, strings.Replace(sumSource, "Sum", "Other", 1), "package p\n"} {
		dir, file := module(t, source)
		p := cpu(t, 1, "example.com/m/p.Sum@"+file+":3:5 1")
		expect(t, Of(p.WithSource(t.Context(), dir)).Text(), "p.go:5 p.Sum\n")
	}
	dir, file := module(t, sumSource)
	p := cpu(t, 1, "example.com/m/p.Sum@"+file+":3:5 1")
	p.data.TimeNanos = 1
	expect(t, page(t, Of(p.WithSource(t.Context(), dir))), `"newer":true`)
	if found := locate(t.Context(), []string{filepath.Join(dir, "go.mod"), "../p/p.go", "-x/p.go"}, dir); len(found) > 0 {
		t.Errorf("found %v", found)
	}
}

func TestAStoredProfileHasNoSourceAndNoPaths(t *testing.T) {
	dir, file := module(t, sumSource)
	data := cpu(t, 1, "example.com/m/p.Sum@"+file+":3:5;sync.runtime_Semacquire@C:/Go/src/runtime/sema.go:1:2 1",
		"runtime.gc@C:/Go/src/runtime/mgc.go:1:2 1", "memcpy@/home/build/libc/memcpy.S:1:2 1").data
	data.Mapping = []*profile.Mapping{{ID: 1, File: filepath.Join(dir, "p.test")}}
	run := profiling.Run{Name: "Sum/n=1", Package: "example.com/m/p", Revision: "HEAD", Operations: 7, Reported: map[string]float64{"ns/op": 1.5}, Least: 2, Most: 2.5}
	path := saved(t, Captured(t.Context(), profiling.OfProfile(data, run), dir))
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	p, err := ReadFile(path)
	if err != nil || !reflect.DeepEqual(p.Run, run) {
		t.Fatalf("read %v, %v", p.Run, err)
	}
	expect(t, p.data.String(), " example.com/m/p/p.go:", " runtime/sema.go:", " memcpy.S:", " p.test", "!"+dir, "!C:/", "!/home", "!sum += x")
	expect(t, Of(p).Text(), "p.go:5 sum += x")
}

func TestFactsAreStoredAndStandBesideTheirLines(t *testing.T) {
	dir, file := module(t, sumSource)
	p := cpu(t, 1, "example.com/m/p.Sum@"+file+":3:5 70", "example.com/m/p.Sum@"+file+":3:4 30").WithSource(t.Context(), dir)
	facts := map[string]map[int]Facts{filepath.FromSlash(file): {4: {Runs: 1}, 5: {Runs: 1000, Varies: true, Decisions: []string{"a <b> check"}}}}
	p, err := ReadFile(saved(t, p.WithFacts(func(path string, line int) Facts { return facts[path][line] })))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, Of(p).Text(), "sum += x\n runs about 1000× an operation\n a <b> check\n", "{\n the loop starts 1× an operation\n")
	expect(t, page(t, Of(p)), `"5":"about 1000"`, "a &lt;b&gt; check", "!<b>")
}

func TestALibraryCallIsBlamedOnItsLine(t *testing.T) {
	p := cpu(t, 1, "m.F@m/m.go:1:4;fmt.Sprint@fmt/print.go:1:2;runtime.mallocgc@runtime/malloc.go:1:9 3", "runtime.bgsweep@runtime/sweep.go:1:2 1")
	expect(t, Of(p).Text(), "75.0% m.go:4 m.F", "!malloc.go", "!sweep.go")
	expect(t, diff(t, p, cpu(t, 1)).Text(), "3.00 ns dearer m.F", "1.00 ns dearer runtime.bgsweep", "!mallocgc")
}

func TestDiffFollowsALineThatMoved(t *testing.T) {
	oldDir, oldFile := module(t, sumSource)
	newDir, newFile := module(t, strings.Replace(sumSource, "\t\tsum +=", "\t\tx %= 7\n\t\tsum +=", 1))
	old := cpu(t, 1, "example.com/m/p.Sum@"+oldFile+":3:5 10")
	p := cpu(t, 1, "example.com/m/p.Sum@"+newFile+":3:5 90", "example.com/m/p.Sum@"+newFile+":3:6 10")
	g := diff(t, p.WithSource(t.Context(), newDir), old.WithSource(t.Context(), oldDir))
	expect(t, g.Text(), "0 ns 90.0 ns 90.0 ns dearer p.go:5 x %= 7", "!sum += x")
}

func TestEveryStandardPackageIsKnown(t *testing.T) {
	standard, err := exec.Command("go", "list", "std").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(standard)) {
		if layerOf(path+"/file.go") == userCode {
			t.Errorf("%s is taken for the user's code", path)
		}
	}
}

func parse(contents []byte, file string) (Profile, error) {
	return Read(bytes.NewReader(contents), file)
}

// saved returns the path of a stored profile.
func saved(t *testing.T, p Profile) string {
	dir := outdir.Dir(t.TempDir())
	if err := p.Save(dir, "cpu.pprof"); err != nil {
		t.Fatal(err)
	}
	return dir.Path("cpu.pprof")
}

func TestTheSourceOfAnotherProfileIsNotTaken(t *testing.T) {
	dir, file := module(t, sumSource)
	path := saved(t, cpu(t, 1, "example.com/m/p.Sum@"+file+":3:5 70").WithSource(t.Context(), dir))
	if err := os.Rename(saved(t, cpu(t, 1, "example.com/m/p.Sum@"+file+":3:5 71")), path); err != nil {
		t.Fatal(err)
	}
	if p, err := ReadFile(path); err != nil || len(p.excerpts) > 0 {
		t.Error(p.excerpts, err)
	}
}
