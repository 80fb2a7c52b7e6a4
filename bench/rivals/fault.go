package rivals

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// A faultKind follows a rival's name in a sentence.
type faultKind string

const (
	isWrong       faultKind = "gives a wrong answer"
	disagrees     faultKind = "disagrees with another rival"
	panics        faultKind = "panics"
	hangs         faultKind = "hangs"
	changesInput  faultKind = "changes its input"
	cannotBeTried faultKind = "cannot be tried"
)

// A fault is a rival's failure on an input.
type fault struct {
	kind  faultKind
	rival int
	// other is the rival with a different answer, if there is one.
	other int
	// recipe gives the input, and found the one that it was shrunk from.
	recipe, found recipe
	input, detail string
	// shrunk is nil until that has been tried.
	shrunk *fault
}

func (j *judge[In, Out]) newFault(kind faultKind, rival int, in *input[In, Out], detail string) *fault {
	return &fault{kind: kind, rival: rival, recipe: in.recipe, found: in.recipe, input: goSource(in.value), detail: detail}
}

// isLike reports whether shrinking may go from one fault to the other.
func (f *fault) isLike(smaller *fault) bool {
	return smaller != nil && (smaller.kind == f.kind || f.kind == disagrees && smaller.kind == isWrong)
}

// describe shrinks a fault, and says it in three lines.
func (j *judge[In, Out]) describe(f *fault) string {
	f = j.shrunk(f)
	size := fmt.Sprint("n=", f.recipe.N)
	if f.recipe.N < f.found.N {
		size += fmt.Sprintf(" (shrunk from n=%d)", f.found.N)
	}
	if f.found.file != "" {
		size += ", from " + f.found.file
	}
	return fmt.Sprintf("%s %s on shape %s, %s:\ninput: %s\n%s", j.Rivals[f.rival].Name, f.kind, f.recipe.Shape, size, f.input, f.detail)
}

// recovered does the work, and returns any panic with the place that it came from.
func recovered(work func()) (panicked string) {
	defer func() {
		if reason := recover(); reason != nil {
			panicked = fmt.Sprint(reason, placeOfPanic())
		}
	}()
	work()
	return ""
}

// placeOfPanic names the innermost few calls outside the runtime, as the first may be in a library.
func placeOfPanic() string {
	const maxPlaces, ownCalls = 3, 3
	var places []string
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownCalls, callers)])
	for frame, more := frames.Next(); more && len(places) < maxPlaces; frame, more = frames.Next() {
		isOurs := strings.Contains(frame.Function, "/bench/rivals.") && !strings.HasSuffix(frame.File, "_test.go")
		if !isOurs && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "testing.") {
			places = append(places, fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line))
		}
	}
	return ", at " + strings.Join(places, " from ")
}
