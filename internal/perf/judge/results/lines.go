package results

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/algolab/algolab/internal/plaintext"
)

// The limits on a results file. A run of 100,000 benchmarks at -count 10 takes under half of each.
const (
	maxBytes     = 256 << 20
	maxLines     = 5_000_000
	maxLineBytes = 16 << 20
)

// ErrNoResults is wrapped by the error for text that has no benchmark in it.
var ErrNoResults = errors.New("no benchmark results")

// transcribe returns a transcript of the plain lines, and one for each package
// of go test -json, which interleaves them.
func transcribe(text io.Reader, name string) ([]*transcript, error) {
	limited := &io.LimitedReader{R: text, N: maxBytes + 1}
	lines := bufio.NewScanner(plaintext.NewReader(limited))
	lines.Buffer(nil, maxLineBytes)
	lines.Split(lineSplitter())
	all := streams{byPackage: map[string]*stream{}}
	plain := all.of("")
	number := 0
	for lines.Scan() {
		number++
		if number > maxLines {
			return nil, fmt.Errorf("%s has more than %d lines, the limit for a results file", name, maxLines)
		}
		line := undecorated(lines.Text())
		if !all.addEvent(line, number) {
			plain.add(line, number)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is longer than %d MiB, the limit for a results file", name, number+1, maxLineBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case limited.N == 0:
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a results file", name, maxBytes>>20)
	}
	return all.finish(number), nil
}

// lineSplitter is bufio.ScanLines for LF, CRLF and CR. It looks at each byte once, however a long line arrives.
func lineSplitter() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		end := len(data)
		if found := bytes.IndexAny(data[searched:], "\r\n"); found >= 0 {
			end = searched + found
		}
		mayGoOn := end == len(data) || end == len(data)-1 && data[end] == '\r'
		if mayGoOn && !atEOF || len(data) == 0 {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}

var (
	colourCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	// logPrefix is the time, and perhaps the job and step, that CI systems put before a line.
	logPrefix = regexp.MustCompile(`^(?:[^\t]*\t[^\t]*\t)?\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? `)
)

func undecorated(line string) string {
	if strings.Contains(line, "\x1b") {
		line = colourCode.ReplaceAllString(line, "")
	}
	if strings.Contains(line, "Z ") || strings.Contains(line, "Z] ") {
		line = logPrefix.ReplaceAllString(line, "")
	}
	return strings.TrimPrefix(line, "\ufeff") // where files were joined
}

// An event is a line of go test -json.
type event struct{ Action, Package, ImportPath, Test, Output string }

// A stream is one package's output, which events may cut in the middle of a line.
type stream struct {
	*transcript
	unfinished strings.Builder
	running    bool
}

type streams struct {
	byPackage map[string]*stream
	inOrder   []*stream
}

func (all *streams) of(pkg string) *stream {
	s := all.byPackage[pkg]
	if s == nil {
		s = &stream{transcript: newTranscript(pkg)}
		all.byPackage[pkg] = s
		all.inOrder = append(all.inOrder, s)
	}
	return s
}

// addEvent reports whether the line was one of go test -json.
func (all *streams) addEvent(line string, number int) bool {
	if !strings.HasPrefix(line, "{") || !strings.Contains(line, `"Action"`) {
		return false
	}
	var e event
	if err := json.Unmarshal([]byte(line), &e); err != nil {
		all.of("").fail("", number, "could not read the event: "+err.Error())
		return true
	}
	s := all.of(e.Package)
	switch e.Action {
	case "start":
		s.running = true
	case "output":
		s.write(e.Output, number)
	case "build-fail":
		s.fail("", number, "the build of "+e.ImportPath+" failed")
	case "fail":
		s.endBenchmark()
		s.failOnce(number, "FAIL")
		s.running = s.running && e.Test != ""
	case "pass", "skip":
		s.running = s.running && e.Test != ""
	}
	return true
}

func (s *stream) write(output string, number int) {
	for piece := range strings.Lines(output) {
		s.unfinished.WriteString(strings.TrimRight(piece, "\r\n"))
		if strings.HasSuffix(piece, "\n") {
			s.add(undecorated(s.unfinished.String()), number)
			s.unfinished.Reset()
		}
	}
}

func (all *streams) finish(lastLine int) (transcripts []*transcript) {
	for _, s := range all.inOrder {
		s.add(s.unfinished.String(), lastLine)
		s.finish()
		if s.running {
			s.failOnce(lastLine, "the output ends before the package's run does")
		}
		transcripts = append(transcripts, s.transcript)
	}
	return transcripts
}
