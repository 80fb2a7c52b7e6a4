package input

import (
	"errors"
	"fmt"
	"io"

	"github.com/algolab/algolab/algos/internal/digits"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// A Framing says how a file holds its cases.
type Framing int

const (
	Single     Framing = iota // just one
	Counted                   // their number comes first
	Terminated                // a size of 0 comes last
)

// A Format describes files whose cases are each N and then an N×N matrix.
type Format[T problem.Entry] struct {
	Framing Framing
	Sizes   problem.Sizes
	// ZeroDiagonal means that a first line such as "0 2 2" can only start a bare matrix.
	ZeroDiagonal bool

	// What strict reading enforces, where not zero.
	ContestEntry   T    // the largest entry
	ContestSizeSum int  // the largest sum of the cases' sizes
	ContestAligned bool // the contest itself pads columns with spaces
}

// Text returns the file that holds the cases.
func (f Format[T]) Text(cases []problem.Square[T]) []byte {
	var text []byte
	if f.Framing == Counted {
		text = fmt.Appendln(text, len(cases))
	}
	for _, m := range cases {
		text = fmt.Appendln(text, m.N)
		for i := range m.N {
			text = digits.AppendLine(text, m.Row(i), ' ')
		}
	}
	if f.Framing == Terminated {
		text = append(text, "0\n"...)
	}
	return text
}

// Read serves as a [problem.Description]'s Read.
func (f Format[T]) Read(text io.Reader, options problem.ReadOptions, each func(problem.Square[T]) error) error {
	return (&matrixFile[T]{Format: f, each: each}).read(text, options)
}

// ReadAll returns every case, read with the default options.
func (f Format[T]) ReadAll(text io.Reader) (cases []problem.Square[T], err error) {
	err = f.Read(text, problem.ReadOptions{}, func(m problem.Square[T]) error {
		cases = append(cases, m)
		return nil
	})
	return cases, err
}

// A matrixFile is the state of one Read.
type matrixFile[T problem.Entry] struct {
	Format[T]
	*Reader
	layout
	each func(problem.Square[T]) error

	follower   Follower[T] // or nil
	followFrom int         // the least size that it takes

	matrix  span // of the current case; n is 0 until its size is known
	entries []T
	sizeSum int
	// suspect is a row of the wrong length in a case that was valid all the same.
	suspect *problem.InputError
}

func (f *matrixFile[T]) read(text io.Reader, options problem.ReadOptions) error {
	f.Reader = NewReader(text, options, f.ContestAligned)
	defer f.Close()
	if !options.Strict {
		f.layout = f.detectLayout(f.Reader)
	}
	err := f.readCases()
	if fault, ok := errors.AsType[*problem.InputError](err); ok {
		return f.rootCause(fault)
	}
	return err
}

// unread is how many entries of the current case are still to come.
func (f *matrixFile[T]) unread() int { return f.matrix.n*f.matrix.n - int(f.position()-f.matrix.start) }

func (f *matrixFile[T]) readCases() error {
	switch {
	case f.bareSize > 0:
		f.StartCase()
		return f.readMatrix(f.bareSize, true)
	case f.Framing == Single || f.countOmitted:
		return f.readCase(true)
	case f.Framing == Counted:
		return f.readCounted()
	}
	return f.readTerminated()
}

func (f *matrixFile[T]) readCounted() error {
	count, err := f.header("the number of cases")
	if err != nil {
		return err
	}
	for range count {
		if err := f.readCase(false); err != nil {
			return err
		}
	}
	return f.finish()
}

func (f *matrixFile[T]) readTerminated() error {
	for {
		if f.position() > 0 && f.ended() && !f.options.Strict {
			f.note(f.lexer.at.line, "the input ends without its closing 0")
			return nil
		}
		if values := f.available(); len(values) > 0 && values[0] == 0 || f.position() > 0 && f.ended() {
			if _, err := f.header("the closing 0"); err != nil {
				return err
			}
			return f.finish()
		}
		if err := f.readCase(false); err != nil {
			return err
		}
	}
}

func (f *matrixFile[T]) finish() error {
	if err := f.End(); err != nil || f.caseNumber > 0 {
		return err
	}
	if f.options.Strict && f.Framing == Counted {
		return f.At(0, &problem.InputError{Fault: problem.NotStrict, Found: "0 cases", Expected: "at least 1"})
	}
	f.note(f.At(0, new(problem.InputError)).Line, "the input has no cases")
	return nil
}

// header reads a number that has a line to itself in the exact format.
func (f *matrixFile[T]) header(what string) (int, error) {
	value, err := f.Int(what)
	if err == nil && f.options.Strict && !f.atLineEnd() {
		return 0, f.At(f.position()-1, &problem.InputError{Fault: problem.NotStrict, Found: "several numbers", Expected: what + " alone on its line"})
	}
	return value, err
}

func (f *matrixFile[T]) readCase(only bool) error {
	f.StartCase()
	f.matrix = span{}
	n, err := f.header("the size N")
	if err != nil {
		return err
	}
	return f.readMatrix(n, only)
}

func (f *matrixFile[T]) readMatrix(n int, only bool) error {
	if fault := f.sizeFault(n); fault != nil {
		if f.bareSize > 0 && n <= f.Sizes.Max {
			f.matrix = span{0, n}
		}
		return f.At(f.caseStart, fault)
	}
	f.matrix = span{f.position(), n}
	startsLine := f.bareSize > 0 || f.atLineEnd()
	limit := ^T(0)
	if f.options.Strict && f.ContestEntry > 0 {
		limit = f.ContestEntry
	}
	if err := f.readEntries(n, limit); err != nil {
		if fault, ok := errors.AsType[*problem.InputError](err); ok {
			fault.Cells = []problem.Cell{f.matrix.cell(f.position())}
			if fault.Fault == problem.Truncated {
				fault.Expected = moreNumbers(f.unread(), n*n)
			}
		}
		return err
	}
	if f.options.Strict || startsLine && f.suspect == nil && !f.atLineEnd() {
		if f.suspect = f.matrix.misshapenRow(f.Reader, f.options.Strict); f.suspect != nil && f.options.Strict {
			return f.suspect
		}
	}
	if only {
		if err := f.End(); err != nil {
			return err
		}
	}
	return f.deliver(problem.Square[T]{N: n, Entries: f.entries})
}

func (f *matrixFile[T]) sizeFault(n int) *problem.InputError {
	if fault := square.SizeFault(n, f.Sizes); fault != nil || !f.options.Strict {
		return fault
	}
	if f.sizeSum += n; n > f.Sizes.Contest {
		return &problem.InputError{Fault: problem.BadSize, Found: fmt.Sprintf("N = %d", n),
			Expected: fmt.Sprintf("at most the contest's limit of %d", f.Sizes.Contest)}
	} else if f.ContestSizeSum > 0 && f.sizeSum > f.ContestSizeSum {
		return &problem.InputError{Fault: problem.BadSize, Found: fmt.Sprintf("sizes that add up to %d", f.sizeSum),
			Expected: fmt.Sprintf("at most the contest's limit of %d", f.ContestSizeSum)}
	}
	return nil
}

// deliver hands over a case, and places in the text any fault found in it.
func (f *matrixFile[T]) deliver(m problem.Square[T]) error {
	err := f.each(m)
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*problem.InputError](err); ok && fault.Line == 0 {
		index := f.caseStart
		if len(fault.Cells) > 0 {
			index = f.matrix.index(fault.Cells[0])
		}
		f.At(index, fault)
	}
	return err
}

// rootCause prefers a row of the wrong length to the later damage that it did.
func (f *matrixFile[T]) rootCause(fault *problem.InputError) error {
	if f.suspect != nil {
		return f.suspect
	}
	if f.matrix.n > 0 {
		if row := f.matrix.misshapenRow(f.Reader, f.bareSize > 0); row != nil && (row.Line <= fault.Line || !isLexical(fault)) {
			return row
		}
	}
	if f.bareSize > 0 && (fault.Fault == problem.TrailingData || fault.Fault == problem.Truncated) {
		fault.Expected += fmt.Sprintf(", since a first line of %s means %d rows", numbers(f.bareSize), f.bareSize)
	}
	// A first case that was read whole shows that the size line was one.
	bare := f.nearlyBare
	if bare == nil || isLexical(fault) || f.caseNumber > 1 || f.matrix.n > 0 && f.unread() <= 0 && fault.Fault != problem.TrailingData && fault.Fault != problem.NonZeroDiagonal {
		return fault
	}
	if !f.likelyBare {
		fault.Expected += fmt.Sprintf("; or, if this is a matrix with no size line, %v: %v", bare.Cells[0], bare.Fault)
		return fault
	}
	if bare.File, bare.Case = f.options.Name, 1; !isLexical(bare) && len(bare.Cells) > 0 {
		bare.Expected += fmt.Sprintf(" in a matrix with no size line (read with one, the fault is: %v)", fault.Fault)
	}
	return bare
}

// isLexical reports whether a fault would be one wherever it stood.
func isLexical(fault *problem.InputError) bool {
	switch fault.Fault {
	case problem.NotText, problem.NotANumber, problem.Fraction, problem.Negative, problem.DigitGrouping, problem.EmptyCell, problem.NotStrict:
		return true
	}
	return false
}
