package input

import (
	"errors"
	"fmt"
	"io"

	"github.com/algolab/algolab/algos/internal/input/numbers"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// A matrixFile is the state of one Read.
type matrixFile[T problem.Entry] struct {
	Format[T]
	*numbers.Reader
	layout
	options problem.ReadOptions
	each    func(problem.Square[T]) error

	follower   Follower[T] // or nil
	followFrom int         // the least size that it takes

	cases      int
	caseStart  int64
	matrix     span // of the current case; n is 0 until its size is known
	firstIndex int  // of the rows, if they are indexed
	entries    []T
	sizeSum    int
	// suspect is a row of the wrong length in a case that was valid all the same.
	suspect *problem.InputError
}

func (f *matrixFile[T]) read(text io.Reader) error {
	f.Reader = numbers.NewReader(text, f.options, f.ContestAligned)
	defer f.Close()
	if !f.options.Strict {
		var fault *problem.InputError
		if f.layout, fault = f.detectLayout(f.Reader); fault != nil {
			fault.File, fault.Case = f.options.Name, 1
			return fault
		}
	}
	err := f.readCases()
	if fault, ok := errors.AsType[*problem.InputError](err); ok {
		return f.rootCause(fault)
	}
	return err
}

func (f *matrixFile[T]) readCases() error {
	switch {
	case f.bareSize > 0:
		return f.readBare()
	case f.Framing == Single || f.countOmitted:
		return f.readCase(true)
	case f.Framing == Counted:
		return f.readCounted()
	}
	return f.readTerminated()
}

func (f *matrixFile[T]) readBare() error {
	f.startCase()
	if f.heading > 1 {
		f.Note(f.LineOf(0), "skipped the row of column numbers")
	}
	if f.indexed {
		f.Note(f.LineOf(int64(f.heading)), "skipped the index at the start of each row")
	}
	if _, err := numbers.Append(f.Reader, nil, f.heading, ^uint32(0)); err != nil {
		return err
	}
	f.firstIndex, _ = f.Peek()
	return f.readMatrix(f.bareSize, true)
}

func (f *matrixFile[T]) readCounted() error {
	count, err := f.readAlone("the number of cases")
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
		ended := f.cases > 0 && f.Ended()
		if ended && !f.options.Strict {
			f.Note(f.EndLine(), "the input ends without its closing 0")
			return nil
		}
		if next, ok := f.Peek(); ok && next == 0 || ended {
			if _, err := f.readAlone("the closing 0"); err != nil {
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
	if err := f.End(); err != nil || f.cases > 0 {
		return err
	}
	if f.options.Strict && f.Framing == Counted {
		return f.At(0, &problem.InputError{Fault: problem.NotStrict, Found: "0 cases", Expected: "at least 1"})
	}
	f.Note(f.LineOf(0), "the input has no cases")
	return nil
}

// readAlone reads a number that has a line to itself in the exact format.
func (f *matrixFile[T]) readAlone(what string) (int, error) {
	value, err := f.Int(what)
	if err == nil && f.options.Strict && !f.AtLineEnd() {
		return 0, f.At(f.Position()-1, &problem.InputError{Fault: problem.NotStrict, Found: "several numbers", Expected: what + " alone on its line"})
	}
	return value, err
}

func (f *matrixFile[T]) startCase() {
	f.StartCase()
	f.cases, f.caseStart, f.matrix = f.cases+1, f.Position(), span{}
}

// readCase reads a size and a matrix. If that is the only case, the text must end with it.
func (f *matrixFile[T]) readCase(only bool) error {
	f.startCase()
	n, err := f.readAlone("the size N")
	if err != nil {
		return err
	}
	return f.readMatrix(n, only)
}

func (f *matrixFile[T]) readMatrix(n int, only bool) error {
	matrix := span{f.Position(), n, n}
	if f.indexed {
		matrix.width++
	}
	if fault := f.sizeFault(n); fault != nil {
		if f.bareSize > 0 && n <= f.Sizes.Max {
			f.matrix = matrix
		}
		return f.At(f.caseStart, fault)
	}
	f.matrix = matrix
	startsLine := f.bareSize > 0 || f.AtLineEnd()
	if err := f.readEntries(n); err != nil {
		if fault, ok := errors.AsType[*problem.InputError](err); ok {
			fault.Cells = []problem.Cell{matrix.cell(f.Position())}
			if fault.Fault == problem.Truncated {
				fault.Expected = fmt.Sprintf("%d more of %d numbers", matrix.end()-f.Position(), n*matrix.width)
			}
		}
		return err
	}
	if f.options.Strict || startsLine && f.suspect == nil && !f.AtLineEnd() {
		f.suspect = f.misshapenRow(f.options.Strict)
		if f.suspect != nil && f.options.Strict {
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
	f.sizeSum += n
	switch {
	case n > f.Sizes.Contest:
		return &problem.InputError{Fault: problem.BadSize, Found: fmt.Sprintf("N = %d", n),
			Expected: fmt.Sprintf("at most the contest's limit of %d", f.Sizes.Contest)}
	case f.ContestSizeSum > 0 && f.sizeSum > f.ContestSizeSum:
		return &problem.InputError{Fault: problem.BadSize, Found: fmt.Sprintf("sizes that add up to %d", f.sizeSum),
			Expected: fmt.Sprintf("at most the contest's limit of %d", f.ContestSizeSum)}
	}
	return nil
}

// readEntries reads an n×n matrix into f.entries, or leaves that empty if the follower took it all.
func (f *matrixFile[T]) readEntries(n int) (err error) {
	if !f.options.Reuse {
		f.entries = nil
	}
	f.entries = f.entries[:0]
	if f.follower != nil && n >= f.followFrom {
		if err = f.followRows(n); err != nil || len(f.entries) == 0 {
			return err
		}
	}
	if !f.indexed {
		f.entries, err = numbers.Append(f.Reader, f.entries, n*n-len(f.entries), f.largestEntry())
		return err
	}
	for i := len(f.entries) / n; i < n && err == nil; i++ {
		if err = f.skipIndex(i); err == nil {
			f.entries, err = numbers.Append(f.Reader, numbers.Grow(f.Reader, f.entries, n, n*n), n, f.largestEntry())
		}
	}
	return err
}

// skipIndex checks the index before row i, if the rows have one.
func (f *matrixFile[T]) skipIndex(i int) error {
	if !f.indexed {
		return nil
	}
	if index, ok := f.Peek(); ok && index != f.firstIndex+i {
		return f.At(f.Position(), &problem.InputError{Fault: problem.OutOfRange,
			Found: fmt.Sprint(index), Expected: fmt.Sprintf("the row's index, %d", f.firstIndex+i)})
	}
	_, err := f.Int("the row's index")
	return err
}

func (f *matrixFile[T]) largestEntry() T {
	if f.options.Strict && f.ContestEntry > 0 {
		return f.ContestEntry
	}
	return ^T(0)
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
