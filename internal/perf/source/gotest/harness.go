package gotest

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
)

// The flags of a test binary cannot run each benchmark for a length of its own, and its output has
// neither CPU time nor fractions of an allocation. So the lab builds it with -overlay, which adds the
// files of the folder harness to package testing, and calls them from a few lines of benchmark.go.
// None of those runs while a benchmark's timer does.
//
//go:embed harness/*.go
var harness embed.FS

// A hook is an edit of benchmark.go. It keeps every line's number.
type hook struct {
	pattern, replacement string
	optional             bool
}

func hooks(counted bool) []hook {
	start, stop := `b.labTimerStarts(); $0`, `$0; b.labTimerStops()`
	if counted { // reading the clock is statements too
		start, stop = `$0; b.labTimerStarts()`, `b.labTimerStops(); $0`
	}
	return []hook{
		{pattern: `if sub\.run1\(\) \{`, replacement: `if sub.labRun() {`},
		{pattern: `b\.start = [\w.]+\(\)`, replacement: start},
		{pattern: `b\.duration \+= [\w.]+\(b\.start\)`, replacement: stop},
		{pattern: `func \(b \*B\) ResetTimer\(\) \{`, replacement: `$0 b.labTimerResets();`},
		{pattern: `func \(b \*B\) RunParallel\(.*\) \{`, replacement: `$0 labTimer.usesRunParallel = true;`},
		{pattern: `func \(b \*B\) loopSlowPath\(\) bool \{`, replacement: `$0 b.labLoopPlans();`, optional: true}, // Go 1.24
	}
}

// harnessFiles returns the contents of what the overlay adds or replaces, by path.
func (b *Builder) harnessFiles(counted bool) (map[string][]byte, error) {
	testing := filepath.Join(b.goroot, "src", "testing")
	source, err := os.ReadFile(filepath.Join(testing, "benchmark.go"))
	if err != nil {
		return nil, err
	}
	for _, h := range hooks(counted) {
		pattern := regexp.MustCompile(h.pattern)
		if !h.optional && !pattern.Match(source) {
			return nil, fmt.Errorf("this lab cannot run the benchmarks of %s, whose package testing has changed; install a newer lab", b.GoVersion)
		}
		source = pattern.ReplaceAll(source, []byte(h.replacement))
	}
	cpuTime, counters := "cputime_unix.go", "counters_none.go"
	if b.goos == "windows" {
		cpuTime = "cputime_none.go"
	}
	if counted {
		counters = "counters.go"
	}
	files := map[string][]byte{filepath.Join(testing, "benchmark.go"): source}
	for name, path := range map[string]string{
		"protocol.go": filepath.Join(testing, "algolab_protocol.go"),
		"timer.go":    filepath.Join(testing, "algolab_timer.go"),
		cpuTime:       filepath.Join(testing, "algolab_cputime.go"),
		counters:      filepath.Join(testing, "algolab_counters.go"),
		"reads.go":    filepath.Join(b.goroot, "src", "internal", "cfg", "algolab_reads.go"),
	} {
		contents, err := harness.ReadFile("harness/" + name)
		if err != nil {
			return nil, err
		}
		files[path] = bytes.TrimPrefix(contents, []byte("//go:build ignore"))
	}
	return files, nil
}

// An overlay is the file that go build -overlay reads.
type overlay struct{ Replace map[string]string }

// writeOverlay writes the harness and more files below a folder, and returns the flag that adds them to a build.
// The user's own overlay is kept.
func (b *Builder) writeOverlay(folder string, counted bool, more map[string][]byte) (flag string, err error) {
	files, err := b.harnessFiles(counted)
	if err != nil {
		return "", err
	}
	maps.Copy(files, more)
	o, err := b.usersOverlay()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	for path, contents := range files {
		o.Replace[path] = filepath.Join(folder, fmt.Sprint(len(o.Replace), "-", filepath.Base(path)))
		if err := os.WriteFile(o.Replace[path], contents, 0o666); err != nil {
			return "", err
		}
	}
	contents, err := json.Marshal(o)
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, "overlay.json")
	return "-overlay=" + path, os.WriteFile(path, contents, 0o666)
}

func (b *Builder) usersOverlay() (overlay, error) {
	o := overlay{Replace: map[string]string{}}
	path := b.Flag("overlay")
	if path == "" {
		return o, nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(b.Dir, path)
	}
	contents, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(contents, &o)
	}
	if err != nil {
		return o, fmt.Errorf("-overlay: %w", err)
	}
	return o, nil
}
