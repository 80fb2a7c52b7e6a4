// Package input reads the problems' text as people save it; docs/input.md has the rules.
//
// Text flows one way through four packages. Chunks decodes and cuts it, and scans
// plain text at once. Lexer reads any other text with care. Numbers hands out the
// result. This package makes cases of it, for files of square matrices.
package input

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/algolab/algolab/algos/internal/digits"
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
	// WhyWhole, if not empty, ends the message that refuses a fraction.
	WhyWhole string

	// What strict reading enforces, where not zero.
	ContestEntry   T    // the largest entry
	ContestSizeSum int  // the largest sum of the cases' sizes
	ContestAligned bool // the contest itself pads columns with spaces
}

// Text serves as a [problem.Description]'s Format.
func (f Format[T]) Text(cases []problem.Square[T]) []byte {
	var text bytes.Buffer
	_ = f.Write(&text, len(cases), func(index int) problem.Square[T] { return cases[index] }) // a Buffer cannot fail
	return text.Bytes()
}

// Write serves as a [problem.Description]'s Write.
func (f Format[T]) Write(w io.Writer, count int, caseAt func(index int) problem.Square[T]) error {
	out := bufio.NewWriter(w) // keeps its first error, and returns it from later calls
	if f.Framing == Counted {
		fmt.Fprintln(out, count)
	}
	var line []byte
	for index := range count {
		m := caseAt(index)
		fmt.Fprintln(out, m.N)
		for i := range m.N {
			line = digits.AppendLine(line[:0], m.Row(i), ' ')
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	if f.Framing == Terminated {
		fmt.Fprintln(out, 0)
	}
	return out.Flush()
}

// Read serves as a [problem.Description]'s Read.
func (f Format[T]) Read(text io.Reader, options problem.ReadOptions, each func(problem.Square[T]) error) error {
	return (&matrixFile[T]{Format: f, options: options, each: each}).read(text)
}

// ReadAll returns every case, read with the default options.
func (f Format[T]) ReadAll(text io.Reader) (cases []problem.Square[T], err error) {
	err = f.Read(text, problem.ReadOptions{}, func(m problem.Square[T]) error {
		cases = append(cases, m)
		return nil
	})
	return cases, err
}
