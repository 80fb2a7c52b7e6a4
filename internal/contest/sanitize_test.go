package contest

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/algos/jelly"
	"github.com/algolab/algolab/internal/process"
)

func TestSanitizersNameTheFaultAndItsLine(t *testing.T) {
	if _, err := exec.LookPath("g++"); err != nil || runtime.GOOS != "linux" || testing.Short() {
		t.Skip("needs g++ on Linux, and takes a second")
	}
	t.Setenv("ASAN_OPTIONS", "detect_leaks=1:log_path="+t.TempDir()+"/log")
	test := shellTest(t.Context(), t, jelly.Problem, "", time.Minute)
	// The sanitizers' own memory is more than this limit.
	test.Limits.Memory, test.Limits.Stack = 2<<20, 256<<10
	built, err := NewSolver(t.Context(), "testdata/faults.cpp", test.Scratch, test.Limits, true, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	files, err := UsersFiles(jelly.Problem, writeFile(t, "grid", "2\n1 2\n3 4\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	report := func(fault string) string {
		solver := built
		solver.Program = append(slices.Clone(built.Program), fault)
		test.Solvers = []Solver{solver}
		failure, covered, err := test.Run(t.Context(), slices.Values(files))
		if err != nil {
			t.Fatal(err)
		}
		if failure == nil {
			return covered.Summary("")
		}
		var text strings.Builder
		failure.Print(&text)
		return text.String()
	}

	lines := strings.Split(string(built.source.text), "\n")
	for fault, verdict := range map[string]string{
		"index":    "sanitizer: index 2 out of bounds for type 'int [2]'",
		"overflow": "sanitizer: signed integer overflow: 2 + 2147483647 cannot be represented in type 'int'",
		"cast":     "sanitizer: 2e+20 is outside the range of representable values of type 'int'",
		"heap":     "sanitizer: heap-buffer-overflow",
		"freed":    "sanitizer: heap-use-after-free",
		"library":  "sanitizer: Assertion '__n < this->size()' failed",
		"endless":  "sanitizer: stack-overflow",
		"assert":   "crash: aborted",
	} {
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"`+fault+`"`) })
		want := fmt.Sprintf("%s\nat testdata/faults.cpp:%d: %s\n", verdict, at+1, strings.TrimSpace(lines[at]))
		if got := report(fault); !strings.Contains(got, want) {
			t.Errorf("%s: no %q in:\n%s", fault, want, got)
		}
	}
	for fault, want := range map[string]string{
		"exit":        "crash: exit status 7\ninput:",
		"only a leak": "widened to -timeout 10m1s -memory 518MiB -stack 2MiB;",
	} {
		if got := report(fault); !strings.Contains(got, want) {
			t.Errorf("%s: no %q in:\n%s", fault, want, got)
		}
	}
}

func TestSanitizersThatCannotStartGiveNoVerdict(t *testing.T) {
	const complaint = "==7==ReserveShadowMemoryRange failed while trying to map 0xdfff0001000 bytes. Perhaps you're using ulimit -v"
	_, err := withSanitizersVerdict(process.Result{Errors: []byte(complaint + "\n"), Failure: process.ErrCrash})
	if err == nil || !strings.HasSuffix(err.Error(), complaint) {
		t.Errorf("got %v", err)
	}
}

func TestABrokenLimitSaysThatItWasWidened(t *testing.T) {
	result, err := withSanitizersVerdict(process.Result{Failure: process.ErrTimeout})
	if err != nil || !errors.Is(result.Failure, process.ErrTimeout) || !strings.Contains(result.Failure.Error(), "widened") {
		t.Errorf("got %v, %v", result.Failure, err)
	}
}

func TestGuiltyLine(t *testing.T) {
	s := source{path: "my (1)/a+b.c", text: []byte("\uFEFFfirst\r\n\tsecond\x1b\r\n")}
	for report, want := range map[string]string{
		"my (1)/a+b.c:1:5: runtime error":                       "my (1)/a+b.c:1: first",
		"#0 in f /x/data+b.c:1\n#1 in main /x/my (1)/a+b.c:2\n": "my (1)/a+b.c:2: second",
		"#0 in main /x/my (1)/a+b.c:900":                        "my (1)/a+b.c:900",
		"#0 in _start (/x/solution+0x42a0)":                     "",
	} {
		if got := s.guiltyLine([]byte(report)); got != want {
			t.Errorf("%q: got %q, want %q", report, got, want)
		}
	}
}
