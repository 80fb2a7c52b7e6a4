package results

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	prefix = "Benchmark"
	// methodComment starts a line that says how a benchmark was measured.
	methodComment = "# measured "
	// procsComment starts a line that lists the values of GOMAXPROCS in a run.
	procsComment = "# gomaxprocs "
	// longestRecord is the longest line that can be a result or a setting.
	longestRecord = 32 << 10
)

// A transcript turns what go test printed into clean benchmark format, and a list of failures.
//
// go test prints a benchmark's name, runs it, and then prints its figures. So
// whatever comes between the two is the benchmark's own output, and means nothing.
// If the figures never come, the same lines say what went wrong.
type transcript struct {
	clean    bytes.Buffer
	lineOf   []int // in the file, for each line of clean
	failures []Failure
	notes    []Note
	methods  map[ID]string
	procs    []string

	pkg string
	// pkgFailures is where the failures of the current package's run begin.
	pkgFailures int
	open        *openBenchmark
	// explaining is true if the next indented line says why the last failure happened.
	explaining bool
}

// An openBenchmark has had its name printed, and may still get figures.
type openBenchmark struct {
	name, rest string // of its line
	line       int
	measured   bool
	since      []numberedLine
}

type numberedLine struct {
	text   string
	number int
}

func newTranscript(pkg string) *transcript {
	return &transcript{pkg: pkg, methods: map[ID]string{}}
}

func (t *transcript) add(line string, number int) {
	if t.explaining && strings.HasPrefix(line, "    ") && !strings.Contains(line, failMark) {
		t.failures[len(t.failures)-1].Reason = strings.TrimSpace(line)
		t.explaining = false
		return
	}
	t.explaining = false
	name, rest, named := cutName(line)
	note, isNote := parseNote(line)
	switch {
	case isNote:
		t.notes = append(t.notes, note)
	case len(line) < len("a: "): // too short to mean anything
	case strings.Contains(line, failMark):
		t.addFailMark(line, number)
	case named:
		t.addNamed(name, rest, number)
	case isEndOfRun(line):
		t.endBenchmark()
		t.addEndOfRun(line, number)
	case strings.HasPrefix(line, "Unit "):
		t.keep(line, number)
	default:
		t.addOther(line, number)
	}
}

// cutName splits a line that starts with a benchmark's name.
func cutName(line string) (name, rest string, found bool) {
	line, found = strings.CutPrefix(strings.TrimLeft(line, " \t"), prefix)
	if !found {
		return "", "", false
	}
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		end = len(line)
	}
	name, rest = line[:end], line[end:]
	// "Benchmarking the parser" is prose.
	first, _ := utf8.DecodeRuneInString(name)
	return name, rest, name != "" && !unicode.IsLower(first) || areFigures(strings.Fields(rest))
}

func (t *transcript) addNamed(name, rest string, number int) {
	figures := TrailingFigures(rest)
	if figures == "" {
		t.endBenchmark()
		t.open = &openBenchmark{name: name, rest: rest, line: number}
		return
	}
	if t.open.announced(name) {
		t.open.measured, t.open.since = true, nil
	} else {
		t.endBenchmark()
	}
	t.keepResult(name, figures, number)
}

// announced reports whether this is the line by which go test -v started the named benchmark.
func (o *openBenchmark) announced(name string) bool {
	if o == nil || o.rest != "" {
		return false
	}
	stem, _ := cutSuffix(name)
	return o.name == name || o.name == stem
}

// testLog is a line that t.Log or b.Log printed.
var testLog = regexp.MustCompile(`^\s+\S+\.go:\d+: `)

func (t *transcript) addOther(line string, number int) {
	figures := TrailingFigures(line)
	hasTime := strings.Contains(line, Time)
	switch {
	case (hasTime || figures != "") && testLog.MatchString(line):
	case t.open == nil && hasTime && (figures != "" || strings.Contains(line, prefix)):
		t.fail("", number, fmt.Sprintf("could not read the result %.100q", line))
	case t.open == nil:
		t.interpret(line, number)
	case figures == "":
		if isSetting(line) || isCrash(line) || strings.HasPrefix(line, methodComment) {
			t.open.since = append(t.open.since, numberedLine{line, number})
		}
	case t.open.rest == "" && strings.Contains(line, prefix+t.open.name):
		// Under -v, output that lacks a line break comes before the name.
		name, rest, _ := cutName(line[strings.LastIndex(line, prefix+t.open.name):])
		t.addNamed(name, rest, number)
	default:
		t.keepResult(t.open.name, figures, number)
		t.open = nil
	}
}

// endBenchmark gives up waiting for figures.
func (t *transcript) endBenchmark() {
	open := t.open
	if open == nil {
		return
	}
	t.open = nil
	fields, known := strings.Fields(open.rest), len(t.failures)
	if areFigures(fields) {
		t.keepResult(open.name, open.rest, open.line)
		open.measured = true
	}
	for _, line := range open.since {
		t.interpret(line.text, line.number)
	}
	switch {
	case open.measured:
	case isCrash(strings.TrimSpace(open.rest)):
		t.fail(open.name, open.line, strings.TrimSpace(open.rest))
	case len(t.failures) > known:
		t.failures[known].Name = open.name
	case open.rest != "" && len(fields) == 0:
		t.fail(open.name, open.line, "it has no figures")
	case startsAResult(open.rest):
		t.fail(open.name, open.line, fmt.Sprintf("could not read its figures: %.100q", strings.TrimSpace(open.rest)))
	}
}

// startsAResult tells what follows a name on a result's line from a message that starts with one.
func startsAResult(rest string) bool {
	text := strings.TrimSpace(rest)
	return text != "" && (strings.Contains(rest, "\t") || strings.Contains(rest, Time) || unicode.IsDigit(rune(text[0])))
}

// finish ends the transcript at the end of the file.
func (t *transcript) finish() {
	open, known := t.open, len(t.failures)
	t.endBenchmark()
	if open != nil && open.rest == "" && !open.measured && len(t.failures) == known {
		t.fail(open.name, open.line, "the output ends while it runs")
	}
}

// interpret reads a line that is neither a result nor a benchmark's own output.
func (t *transcript) interpret(line string, number int) {
	switch {
	case isCrash(line):
		t.failOnce(number, line)
	case isSetting(line):
		if pkg, found := strings.CutPrefix(line, "pkg:"); found {
			t.pkg = strings.TrimSpace(pkg)
		}
		t.keep(strings.TrimSpace(line), number)
	case strings.HasPrefix(line, procsComment):
		t.procs = append(t.procs, strings.Fields(line[len(procsComment):])...)
	case strings.HasPrefix(line, methodComment+prefix):
		name, method, _ := cutName(line[len(methodComment):])
		t.methods[ID{t.pkg, name}] = strings.TrimSpace(method)
	}
}

// isSetting reports whether a line has the form "key: value", and is no log message.
func isSetting(line string) bool {
	key, value, found := strings.Cut(line, ":")
	first, _ := utf8.DecodeRuneInString(key)
	if !found || !unicode.IsLower(first) || strings.ContainsFunc(key, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsUpper(r) }) {
		return false
	}
	switch key {
	case "warning", "error", "info", "debug", "testing", "coverage":
		return false
	case "go":
		return !strings.HasPrefix(value, " downloading ") && !strings.HasPrefix(value, " finding ")
	}
	return value == "" || value[0] == ' ' || value[0] == '\t'
}

func (t *transcript) keepResult(name, figures string, number int) {
	line := prefix + name + " " + strings.Join(strings.Fields(figures), " ")
	if len(line) > longestRecord {
		t.fail("", number, fmt.Sprintf("could not read a result of more than %d KiB", longestRecord>>10))
	}
	t.keep(line, number)
}

func (t *transcript) keep(line string, number int) {
	if len(line) <= longestRecord {
		t.clean.WriteString(line)
		t.clean.WriteByte('\n')
		t.lineOf = append(t.lineOf, number)
	}
}
