package problem

import (
	"io"

	"github.com/algolab/algolab/algos/internal/digits"
)

// flushAt is how many bytes of answers are gathered for one write.
const flushAt = 60 << 10

// Run is the whole path from text to text: it reads each case, solves it and
// writes its answer in the judge's format. The answers to the cases before a
// bad one are written before the error is returned.
func (d *Description[In]) Run(w io.Writer, text io.Reader, implementation Implementation[In], options ReadOptions) error {
	out := answerWriter{w: w, separator: d.separator()}
	options.Reuse = true
	err := d.stream(implementation)(text, options, out.write)
	if flushErr := out.flush(); flushErr != nil {
		return flushErr
	}
	return err
}

func (d *Description[In]) stream(implementation Implementation[In]) StreamFunc {
	if implementation.Stream != nil {
		return implementation.Stream
	}
	return func(text io.Reader, options ReadOptions, each func([]int) error) error {
		return d.Read(text, options, func(input In) error {
			answer, err := implementation.Solve(input)
			if err != nil {
				return err
			}
			return each(answer)
		})
	}
}

type answerWriter struct {
	w         io.Writer
	separator byte
	pending   []byte
}

func (a *answerWriter) write(answer []int) error {
	const batch = 2048
	for len(answer) > batch {
		a.pending, answer = digits.AppendAll(a.pending, answer[:batch], a.separator), answer[batch:]
		if err := a.flushIfFull(); err != nil {
			return err
		}
	}
	a.pending = digits.AppendLine(a.pending, answer, a.separator)
	return a.flushIfFull()
}

func (a *answerWriter) flushIfFull() error {
	if len(a.pending) < flushAt {
		return nil
	}
	return a.flush()
}

func (a *answerWriter) flush() error {
	if len(a.pending) == 0 {
		return nil
	}
	_, err := a.w.Write(a.pending)
	a.pending = a.pending[:0]
	return err
}
