package results

import (
	"regexp"
	"strings"
)

// failMark starts go test's report of a failed test or benchmark, wherever on a line the output had got to.
const failMark = "--- FAIL: "

// maxFailures keeps an endless stream of failures from filling memory.
const maxFailures = 100_000

// crashes are how the runtime, the go command and the shell start to say that a process died.
var crashes = []string{
	"panic: ", "fatal error: ", "exit status ", "signal: killed", "signal: interrupt", "signal: terminated", "signal: segmentation",
	"signal: abort", "signal: quit", "*** Test killed", "SIGQUIT: ", "SIGSEGV: ", "SIGABRT: ", "SIGILL: ", "SIGBUS: ", "WARNING: DATA RACE",
}

func isCrash(line string) bool {
	for _, start := range crashes {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

// endOfRun is what a test binary prints last, or the go command after it.
var endOfRun = regexp.MustCompile(`^(?:PASS\s*$|FAIL(?:\s|$)|ok\s+\S+\s+(?:[\d.]+s|\(cached\)))`)

func isEndOfRun(line string) bool { return endOfRun.MatchString(strings.TrimLeft(line, " ")) }

func (t *transcript) addEndOfRun(line string, number int) {
	fields := strings.Fields(line)
	if fields[0] == "FAIL" {
		t.addFailedRun(fields, number)
	}
	if len(fields) > 1 {
		t.pkgFailures = len(t.failures)
	}
}

func (t *transcript) addFailedRun(fields []string, number int) {
	if len(fields) == 1 {
		// The go command ends with one more FAIL for all the packages.
		if len(t.failures) == 0 {
			t.fail("", number, "FAIL")
		}
		return
	}
	t.failOnce(number, strings.Join(fields, " "))
	// A run that fails early never prints its pkg line.
	for i := t.pkgFailures; i < len(t.failures); i++ {
		t.failures[i].Package = fields[1]
	}
}

func (t *transcript) addFailMark(line string, number int) {
	_, subject, _ := strings.Cut(line, failMark)
	name, _, isBenchmark := cutName(subject)
	if t.open != nil && t.open.name == name {
		t.open = nil
	}
	if isBenchmark {
		t.fail(name, number, "FAIL")
		t.explaining = true
	} else {
		t.fail("", number, failMark+subject)
	}
}

func (t *transcript) fail(name string, number int, reason string) {
	if len(t.failures) < maxFailures {
		t.failures = append(t.failures, Failure{Package: t.pkg, Name: name, Line: number, Reason: reason})
	}
}

// failOnce records a failure unless the package's run has one, which it would only repeat.
func (t *transcript) failOnce(number int, reason string) {
	if len(t.failures) == t.pkgFailures {
		t.fail("", number, reason)
	}
}
