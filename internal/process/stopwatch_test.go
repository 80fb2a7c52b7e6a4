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

func TestMeasure(t *testing.T) {
	input := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(input, []byte("text\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	output, usage, err := shell("cat; ulimit -s").Measure(t.Context(), input, time.Minute)
	if want := fmt.Sprintf("text\n%d\n", DefaultStack()>>10); string(output) != want || usage.Elapsed <= 0 || usage.PeakBytes <= 0 {
		t.Errorf("got %q, %+v, %v; want %q", output, usage, err, want)
	}
	_, _, err = shell("cat >&2; exit 7").Measure(t.Context(), input, time.Minute)
	if !errors.Is(err, ErrCrash) || err.Error() != `crash: exit status 7, after saying "text"` {
		t.Errorf("got %v", err)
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
