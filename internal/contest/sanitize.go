package contest

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/process"
)

// ErrSanitizer marks a bad memory access or other undefined behaviour that a sanitizer caught.
var ErrSanitizer = errors.New("sanitizer")

// sanitizerFlags make a C or C++ program stop at its first fault. The last also
// catches an index past a vector's size that is still within its capacity.
var sanitizerFlags = []string{
	"-O1", "-g", "-fno-omit-frame-pointer",
	"-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS",
}

// sanitizerEnv replaces the user's own options, which could silence or redirect a report.
// Leaks are no fault in a contest, and an abort gets a stack trace like any other crash.
func sanitizerEnv(withLineNumbers bool) []string {
	symbolize := fmt.Sprintf("symbolize=%t", withLineNumbers)
	return []string{
		"ASAN_OPTIONS=detect_leaks=0:handle_abort=1:" + symbolize,
		"UBSAN_OPTIONS=print_stacktrace=1:" + symbolize,
	}
}

// sanitizedLimits are wide enough for a program that keeps to the judge's limits in a plain build.
func sanitizedLimits(judges process.Limits) process.Limits {
	const (
		slowdown    = 10          // of template code that -O2 would have inlined and vectorized
		reportTime  = time.Second // to read debug information for a stack trace
		heapGrowth  = 3           // from shadow memory, and padding around each allocation
		freedMemory = 512 << 20   // is kept from reuse, with its padding, to catch a use after free
		frameGrowth = 8           // from padding around each local variable
	)
	return process.Limits{
		Time:   slowdown*judges.Time + reportTime,
		CPU:    slowdown*judges.CPU + reportTime,
		Memory: heapGrowth*judges.Memory + freedMemory,
		// Beyond the default, a stack would only let endless recursion take more memory.
		Stack: max(judges.Stack, min(frameGrowth*judges.Stack, process.DefaultStack())),
	}
}

var (
	// reportStart matches the line that starts a sanitizer's report. Just one of its groups is set.
	reportStart = regexp.MustCompile(`(?m)^.*:\d+:\d+: runtime error: (.+)|` +
		`^.*/c\+\+/.*: (Assertion '.+' failed)|` +
		`==\d+==ERROR: AddressSanitizer: (.+?)(?:(?: on (?:unknown )?(?:address )?|:? \(?)0x.*|: .*)?$`)
	// sanitizerBreakdown matches a complaint about the machine, made before the program starts.
	sanitizerBreakdown = regexp.MustCompile(`(?m)^==\d+==(ASan runtime does not come first|Shadow memory range interleaves|ReserveShadowMemoryRange failed).*`)
)

// withSanitizersVerdict returns a failed run with the sanitizers' reason, if they gave one.
// That comes before a broken limit, which writing the report may have caused.
func withSanitizersVerdict(result process.Result) (process.Result, error) {
	if complaint := sanitizerBreakdown.Find(result.Errors); complaint != nil {
		return result, fmt.Errorf("no verdict, as the sanitizers cannot start here: %s", complaint)
	}
	var reason string
	if groups := reportStart.FindSubmatch(result.Errors); groups != nil {
		reason = printable(bytes.Join(groups[1:], nil))
	}
	switch {
	case reason == "ABRT":
		result.Failure = fmt.Errorf("%w: aborted", process.ErrCrash)
	case reason != "":
		result.Failure = fmt.Errorf("%w: %s", ErrSanitizer, reason)
	case !errors.Is(result.Failure, process.ErrCrash):
		result.Failure = fmt.Errorf("%w, as widened for -sanitize", result.Failure)
	}
	return result, nil
}

// guiltyLine quotes the first line of the source that a report names, or returns "".
// A fault inside the standard library is thus laid at the line that called it.
func (s source) guiltyLine(report []byte) string {
	mention := regexp.MustCompile(`(?m)(?:^|[ /])` + regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(s.path), "\uFFFD")) + `:(\d+)`)
	groups := mention.FindSubmatch(report)
	if groups == nil {
		return ""
	}
	number, _ := strconv.Atoi(string(groups[1]))
	place := fmt.Sprintf("%s:%d", s.path, number)
	lines := bytes.Split(bytes.TrimPrefix(s.text, []byte("\uFEFF")), []byte("\n"))
	if number < 1 || number > len(lines) { // as after a #line directive
		return place
	}
	return place + ": " + printable(lines[number-1])
}

// printable makes one line of the user's text fit for a terminal.
func printable(line []byte) string {
	return strings.Join(process.Excerpt(bytes.TrimSpace(line), 1, 0), "")
}
