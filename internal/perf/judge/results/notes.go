package results

import (
	"fmt"
	"slices"
	"strings"
)

// A Note is what the lab knows of a benchmark beyond its figures.
// Without a Name it is about a package, and without a Package too, about the whole run.
type Note struct {
	Kind NoteKind
	ID
	Text string
}

// A NoteKind is a word that programs can rely on.
type NoteKind string

// The kinds that record what was run.
const (
	// Built has the Go version, the flags and the environment.
	Built NoteKind = "built"
	// Chosen has why a review measured the benchmark, and Unaffected is one that it need not.
	Chosen     NoteKind = "chosen"
	Unaffected NoteKind = "unaffected"
	// Unmeasured is a benchmark that the run ended before.
	Unmeasured NoteKind = "unmeasured"
	// OldOnly is a benchmark that only the old side's own tests run, where a review measures the new side's on both.
	OldOnly NoteKind = "old-only"
	// Unchecked is a rival whose answers the lab saw nothing check.
	Unchecked NoteKind = "unchecked"
)

// The kinds that are warnings.
const (
	Skipped NoteKind = "skipped"
	Edited  NoteKind = "edited"
	// TimedOut is a benchmark that is now far too slow to give a result, which is a regression and no failure.
	TimedOut  NoteKind = "timed-out"
	Dead      NoteKind = "dead"
	Dependent NoteKind = "dependent"
	// Uncounted says what [Statements] cannot see of a benchmark.
	Uncounted NoteKind = "uncounted"
	Generated NoteKind = "generated"
	Policy    NoteKind = "policy"
	LeftOut   NoteKind = "left-out"
	// Excluded says how many affected benchmarks the policy, a flag or a shard keeps out of a review.
	Excluded NoteKind = "excluded"
	Added    NoteKind = "added"
	Removed  NoteKind = "removed"
	Testdata NoteKind = "testdata"
	// Unreported is a gated unit that no benchmark of a review has.
	Unreported NoteKind = "unreported"
	OldFailed  NoteKind = "old-failed"
	// NotCompared is what keeps a review from passing, and Accepted the same once a trailer has accepted it.
	NotCompared NoteKind = "not-compared"
	Accepted    NoteKind = "accepted"
)

// The warnings of a cost that is in no operation's time. A gate may name them as it does units.
const (
	StartUp    NoteKind = "start-up"
	LiveHeap   NoteKind = "live-heap"
	Goroutines NoteKind = "goroutines"
)

// IsCost reports whether it is one of those.
func (k NoteKind) IsCost() bool { return k == StartUp || k == LiveHeap || k == Goroutines }

// IsWarning reports whether a reader must be told of such a note. One of a kind that a later release added is.
func (k NoteKind) IsWarning() bool {
	return !slices.Contains([]NoteKind{Built, Chosen, Unaffected, Unmeasured, OldOnly, Unchecked}, k)
}

// noteComment starts the line of a note. To benchstat it is a comment.
const noteComment = "# note "

// Note writes a note.
func (w *Writer) Note(n Note) error {
	return w.Line(fmt.Sprintf("%s%s %q %q %q", noteComment, n.Kind, n.Package, n.Name, n.Text))
}

func parseNote(line string) (n Note, ok bool) {
	fields, ok := strings.CutPrefix(line, noteComment)
	if !ok {
		return n, false
	}
	_, err := fmt.Sscanf(fields, "%s %q %q %q", &n.Kind, &n.Package, &n.Name, &n.Text)
	return n, err == nil
}
