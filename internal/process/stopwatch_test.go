//go:build unix

package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func runJob(t *testing.T, job Job) (Result, error) {
	t.Helper()
	watch, err := StartStopwatch(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer watch.Close()
	return watch.Run(job)
}

func shell(script string) Program { return Program{"/bin/sh", "-c", script} }

func TestFailuresAreToldApart(t *testing.T) {
	for _, c := range []struct {
		script string
		limits Limits
		want   error
	}{
		{"true", Limits{Time: time.Minute, Memory: 1 << 30}, nil},
		{"exit 127", Limits{}, ErrCrash},
		{"kill 0", Limits{}, ErrCrash},
		{"sleep 600", Limits{Time: time.Millisecond}, ErrTimeout},
		{"exit 1", Limits{Memory: 1}, ErrMemory},
	} {
		result, err := runJob(t, Job{Program: shell(c.script), Limits: c.limits})
		if err != nil || !errors.Is(result.Failure, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.script, result.Failure, err, c.want)
		}
	}
}

func TestAProgramIsStoppedAtItsMemoryLimit(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is watched only on Linux")
	}
	// The memory is a child's, and is held until something kills it.
	job := Job{Program: shell("(x=$(head -c 12000000 /dev/zero | tr '\\0' x); sleep 600; echo $x) & wait"), Limits: Limits{Time: 30 * time.Second, Memory: 8 << 20}}
	if result, err := runJob(t, job); !errors.Is(result.Failure, ErrMemory) || result.Usage.Elapsed >= job.Limits.Time {
		t.Errorf("got %v, %v, after %v", result.Failure, err, result.Usage.Elapsed)
	}
}

func TestAProgramThatCannotStartIsNoCrash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "script")
	if err := os.WriteFile(path, []byte("#!/no/such/interpreter\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	if result, err := runJob(t, Job{Program: Program{path}}); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, %v", result.Failure, err)
	}
}

func TestARunsInputOutputAndUsage(t *testing.T) {
	input := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(input, []byte("text\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	limits := Limits{Time: time.Minute, Stack: DefaultStack()}
	r, err := runJob(t, Job{Program: shell("cat; ulimit -s"), InputPath: input, Limits: limits})
	if want := fmt.Sprintf("text\n%d\n", DefaultStack()>>10); string(r.Output) != want || r.Usage.Elapsed <= 0 || r.Usage.PeakBytes <= 0 {
		t.Errorf("got %q, %+v, %v; want %q", r.Output, r.Usage, err, want)
	}
	r, err = runJob(t, Job{Program: shell("cat >&2; exit 7"), InputPath: input, Limits: limits})
	if err != nil || r.Failure.Error() != "crash: exit status 7" || string(r.Errors) != "text\n" {
		t.Errorf("got %v, %q, %v", r.Failure, r.Errors, err)
	}
}

func TestLongErrorsKeepBothEnds(t *testing.T) {
	var buffer endsBuffer
	buffer.Write([]byte("first\n"))
	for range 3 {
		buffer.Write(bytes.Repeat([]byte("x"), keptEnd))
	}
	buffer.Write([]byte("\n\x1b[2Jlast\r\n\n"))
	long := strings.Repeat("x", 150) + "…" + strings.Repeat("x", 150)
	if got, want := Excerpt(buffer.bytes(), 1, 2), []string{"first", "[2 lines left out]", long, "[2Jlast"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
