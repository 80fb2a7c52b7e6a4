package verdict

// A Cause is something in the code that may explain a row's change.
type Cause struct {
	Kind CauseKind `json:"kind"`
	// Function is the one that ran more, lost its inlining, or holds the variable or the check, as "p.scale".
	Function string `json:"function,omitempty"`
	// File is a slash path from the repository's root. Outside it, that is an import path and a file's name.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
	// Source is the text of that line.
	Source string `json:"source,omitempty"`
	// InRepository is true if File is the repository's, and Line is of the new side.
	InRepository bool `json:"-"`
}

// IsLike reports whether two causes differ at most in their figures.
func (c Cause) IsLike(other Cause) bool {
	return c.Kind == other.Kind && c.File == other.File && c.Line == other.Line
}

// A CauseKind says where a cause was seen.
type CauseKind string

// The kinds.
const (
	Work     CauseKind = "work" // lines that run more or less often
	Inlining CauseKind = "inlining"
	Escape   CauseKind = "escape"
	Bounds   CauseKind = "bounds"
	// Allocation is a line that allocates more, where no variable has newly moved to the heap.
	Allocation CauseKind = "allocation"
	Size       CauseKind = "size" // a type grew, or its layout changed
	// These are time in the runtime, or off the CPU.
	Stack     CauseKind = "stack"
	Collector CauseKind = "collector"
	Lock      CauseKind = "lock"
	Syscall   CauseKind = "syscall"
	Wait      CauseKind = "wait"
	Time      CauseKind = "time" // what only the profile shows
)
