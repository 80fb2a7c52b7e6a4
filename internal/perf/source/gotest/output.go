package gotest

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// An event is a process reaching a benchmark, or leaving the last one that it entered.
type event struct {
	// reached is the name with "Benchmark", as a function may have no other.
	reached string
	// result is nil unless it left a benchmark that has one, and so no sub-benchmarks.
	result          *Result
	failed, skipped bool
	// log is the last of what the benchmark logged, if it has no result.
	log string
	// reads are those since the last event.
	reads []Read
	// isRival is true if a listing left a benchmark of package bench/rivals.
	isRival bool
}

// checkedMetric is how package bench/rivals says whether it checked a benchmark's answers.
const checkedMetric = "algolab-checked"

// An output turns what a test binary prints into events. Of the rest it keeps only what explains a failure.
type output struct {
	events chan event
	marker string
	Redactor

	partial []byte
	reads   []Read
	isRival bool
	result  Result

	mu sync.Mutex
	// cause is the lines from the first sign of a crash, or else the last few.
	cause     []string
	crashed   bool
	machine   []results.Setting
	unitLines []string
}

func newOutput(marker string, redactor Redactor) *output {
	return &output{events: make(chan event), marker: marker, Redactor: redactor}
}

// longestLine is how much of a line's end is kept. The harness's part comes last on it.
const longestLine = 1 << 20

func (o *output) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		o.partial = append(o.partial, piece...)
		if piece[len(piece)-1] == '\n' {
			o.endLine()
		} else if excess := len(o.partial) - longestLine; excess > longestLine {
			o.partial = slices.Delete(o.partial, 0, excess)
		}
	}
	return len(p), nil
}

func (o *output) endLine() {
	printed, message, marked := strings.Cut(strings.TrimRight(string(o.partial), "\r\n"), o.marker)
	o.partial = o.partial[:0]
	o.keep(printed)
	if marked {
		o.interpret(message)
	}
}

// interpret reads what harness/protocol.go says. Both ends are this package's, so the lines are well formed.
func (o *output) interpret(message string) {
	kind, fields, _ := strings.Cut(message, " ")
	var e event
	switch kind {
	case "read":
		var path string
		var program bool
		fmt.Sscanf(fields, "%t %q", &program, &path)
		o.reads = append(o.reads, newRead(path, program))
		return
	case "metric":
		var v results.Value
		fmt.Sscanf(fields, "%q %g", &v.Unit, &v.Value)
		if v.Unit == checkedMetric {
			o.isRival, o.result.Checked = true, v.Value > 0
		} else {
			o.result.Metrics = append(o.result.Metrics, v)
		}
		return
	case "block":
		var b Block
		fmt.Sscanf(fields, "%q %d %d %d %d %d %d", &b.File, &b.Start.Line, &b.Start.Column, &b.End.Line, &b.End.Column, &b.Statements, &b.Runs)
		o.result.Blocks = append(o.result.Blocks, b)
		return
	case "remains":
		fmt.Sscan(fields, &o.result.StartUp, &o.result.LiveBytes, &o.result.Goroutines)
		return
	case "reached":
		fmt.Sscanf(fields, "%q", &e.reached)
		e.reached = o.names.Replace(e.reached)
		o.forgetCause()
	case "left":
		fmt.Sscanf(fields, "%t %t %q", &e.failed, &e.skipped, &e.log)
		e.log = lastLines(o.Redact(e.log))
	case "result":
		r := o.result
		var began, ended int64
		fmt.Sscan(fields, &r.Iterations, &r.Elapsed, &r.CPU, &r.Paused, &r.Pauses, &r.allocations, &r.AllocatedBytes,
			&r.bytesPerOp, &r.UsesRunParallel, &began, &ended)
		r.Began, r.Ended = time.Unix(0, began), time.Unix(0, ended)
		e.result = &r
	}
	e.reads, e.isRival = o.reads, o.isRival
	o.reads, o.isRival, o.result = nil, false, Result{}
	o.events <- e
}

// maxCauseLines is how many lines say why a benchmark failed.
const maxCauseLines = 3

// logPrefix starts each message of b.Log.
var logPrefix = regexp.MustCompile(`(?m)^\s*\S+\.go:\d+: `)

// lastLines returns the start of the last message of a log, on one line.
func lastLines(log string) string {
	if starts := logPrefix.FindAllStringIndex(log, -1); starts != nil {
		log = log[starts[len(starts)-1][0]:]
	}
	lines := strings.Split(strings.TrimSpace(log), "\n")
	lines = lines[:min(len(lines), maxCauseLines)]
	for i := range lines {
		lines[i] = fmt.Sprintf("%.1000s", strings.TrimSuffix(strings.TrimSpace(lines[i]), ":"))
	}
	return strings.Join(lines, "; ")
}

var machineLine = regexp.MustCompile(`(goos|^goarch|^cpu): (.+)`)

func (o *output) keep(printed string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if match := machineLine.FindStringSubmatch(printed); match != nil {
		if !slices.ContainsFunc(o.machine, func(s results.Setting) bool { return s.Key == match[1] }) {
			o.machine = append(o.machine, results.Setting{Key: match[1], Value: strings.TrimSpace(match[2])})
		}
		return
	}
	if strings.HasPrefix(printed, "Unit ") && !slices.Contains(o.unitLines, printed) {
		o.unitLines = append(o.unitLines, printed)
	}
	line := o.Redact(printed)
	for _, sign := range []string{"panic: ", "fatal error: ", "flag provided but not defined: ", "invalid value "} {
		if at := strings.Index(line, sign); at >= 0 && !o.crashed {
			o.cause, o.crashed = []string{fmt.Sprintf("%.200s", line[at:])}, true
		}
	}
	line = strings.TrimSpace(line)
	if o.crashed || line == "" || line == "FAIL" || line == "PASS" || strings.HasPrefix(line, "Benchmark") {
		return
	}
	o.cause = append(o.cause, fmt.Sprintf("%.200s", line))
	o.cause = o.cause[max(0, len(o.cause)-maxCauseLines):]
}

func (o *output) forgetCause() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.cause, o.crashed = nil, false
}

// explain says in one line why a process failed.
func (o *output) explain(exit error) string {
	o.keep(string(o.partial))
	if o.crashed {
		return o.cause[0]
	}
	return strings.Join(append([]string{exit.Error()}, o.cause...), "; ")
}
