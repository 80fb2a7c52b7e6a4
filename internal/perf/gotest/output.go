package gotest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
)

// longestLine is how much of a line's end is kept. Figures come last on theirs.
const longestLine = 16 << 10

// A lineWriter passes on each line of a test binary's output, and keeps only what explains a failure.
type lineWriter struct {
	each    func(line string)
	partial []byte
	// cause is the lines from the first sign of a failure, or else the last few.
	cause   []string
	failing bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		w.partial = append(w.partial, piece...)
		if piece[len(piece)-1] == '\n' {
			w.endLine()
		} else if excess := len(w.partial) - longestLine; excess > longestLine {
			w.partial = slices.Delete(w.partial, 0, excess)
		}
	}
	return len(p), nil
}

func (w *lineWriter) endLine() {
	const mostKept = 3
	line := strings.TrimRight(string(w.partial), "\r\n")
	w.partial = w.partial[:0]
	w.each(line)
	for _, sign := range []string{"--- FAIL: ", "panic: ", "fatal error: "} {
		if at := strings.Index(line, sign); at >= 0 && !w.failing {
			line, w.cause, w.failing = line[at:], nil, true
		}
	}
	line = strings.TrimSpace(line)
	if line == "" || line == "FAIL" || line == "PASS" || strings.HasPrefix(line, "Benchmark") {
		return
	}
	if !w.failing && len(w.cause) == mostKept {
		w.cause = slices.Delete(w.cause, 0, 1)
	}
	if len(w.cause) < mostKept {
		w.cause = append(w.cause, fmt.Sprintf("%.200s", line))
	}
}

// explain says in one line why a process failed.
func (w *lineWriter) explain(exit error) string {
	w.endLine()
	if !w.failing {
		return strings.Join(append([]string{exit.Error()}, w.cause...), "; ")
	}
	if strings.HasPrefix(w.cause[0], "--- FAIL: ") && len(w.cause) > 1 {
		return strings.Join(w.cause[1:], "; ")
	}
	return w.cause[0]
}

func timedOut(timeout time.Duration) string {
	return fmt.Sprintf("no result within %v, so it was stopped; if it is only slow, raise -timeout", timeout)
}
