package bench

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/algolab/algolab/algos/problem"
)

func TestEverySubjectHasABenchmarkFunction(t *testing.T) {
	source, err := os.ReadFile("benchmarks_test.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, subject := range Subjects() {
		title, _, _ := strings.Cut(Workload{Problem: subject}.String(), "/")
		if !strings.Contains(string(source), "\nfunc Benchmark"+title+"(") {
			t.Errorf("benchmarks_test.go lacks: func Benchmark%s(b *testing.B) { benchmark(b, %q) }", title, subject)
		}
	}
}

func names(t *testing.T, suite string) (all []string) {
	for _, subject := range Subjects() {
		workloads, err := Workloads(subject, suite)
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range workloads {
			for _, rival := range w.Rivals() {
				all = append(all, w.Name(rival.Name))
			}
		}
	}
	return all
}

func TestNames(t *testing.T) {
	quick, full := names(t, "quick"), names(t, "full")
	wellFormed := regexp.MustCompile(`^(Scan|[A-Z]\w+/phase=(solve|total))/shape=\w+/n=\d+/impl=\w+$`)
	for _, name := range full {
		if !wellFormed.MatchString(name) {
			t.Errorf("%s is malformed", name)
		}
	}
	for _, name := range quick {
		if !slices.Contains(full, name) {
			t.Errorf("%s is only in the quick suite", name)
		}
	}
	for name, inQuick := range map[string]bool{
		"Jelly/phase=solve/shape=tunnel/n=100/impl=augment":      true,
		"Jelly/phase=solve/shape=random/n=10/impl=bitboard":      true,
		"Labels/phase=total/shape=random/n=1000/impl=sieve":      true,
		"Scan/shape=padded/n=50/impl=avx2":                       true,
		"Jelly/phase=total/shape=rows/n=1000/impl=frontier":      false,
		"Network/phase=solve/shape=spider/n=5000/impl=insertion": false,
	} {
		if !slices.Contains(full, name) || slices.Contains(quick, name) != inQuick {
			t.Errorf("%s is missing or in the wrong suite", name)
		}
	}
}

func TestCasesCheckTheirAnswers(t *testing.T) {
	for _, subject := range Subjects() {
		workloads, _ := Workloads(subject, "quick")
		for _, phase := range []Phase{Solve, Total} {
			w := workloads[0]
			w.N = 10
			if subject != Scan {
				w.Phase = phase
			}
			inputs, err := w.Load(1)
			if err != nil {
				t.Fatal(err)
			}
			for _, rival := range w.Rivals() {
				c, _ := inputs.Case(rival.Name)
				if subject != Scan && c.Check() == nil {
					t.Errorf("%s: no answers passed for right ones", c.Name)
				}
				if err := c.Cycle(); err != nil || c.Check() != nil {
					t.Errorf("%s: %v, %v", c.Name, err, c.Check())
				}
				if readsText := w.Phase != Solve; readsText != (c.Bytes > 0) {
					t.Errorf("%s counts %d bytes", c.Name, c.Bytes)
				}
			}
		}
	}
	for _, numbers := range [][]uint32{{1}, {1, 3}, {1, 2, 3}} {
		if checkNumbers([]byte("1 2"), numbers) == nil {
			t.Errorf("%v passed for 1 2", numbers)
		}
	}
}

// A slow scanner is timed for a single cycle, so the first must cost what later ones do.
func TestNoScannerGrowsItsBufferWhileTimed(t *testing.T) {
	inputs, err := Workload{Scan, "", "labels", 300}.Load(1)
	if err != nil {
		t.Fatal(err)
	}
	allocated := func(c *Case) int64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if err := c.Cycle(); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return int64(after.TotalAlloc - before.TotalAlloc)
	}
	const halfTheBuffer = 300 * 300 * 4 / 2
	for _, rival := range inputs.Rivals() {
		c, _ := inputs.Case(rival.Name)
		if first, second := allocated(c), allocated(c); first-second > halfTheBuffer {
			t.Errorf("%s: the first cycle allocates %d bytes, and the second %d", c.Name, first, second)
		}
	}
}

func ExampleLoadText() {
	inputs, _ := LoadText("jelly", Solve, []byte("2\n1 3\n4 2\n"), problem.ReadOptions{})
	c, _ := inputs.Case("augment")
	fmt.Println(c.Name, c.Cycle(), c.Check(), c.Steps())
	// Output: Jelly/phase=solve/shape=file/n=2/impl=augment <nil> <nil> 4
}
