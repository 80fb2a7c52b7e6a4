package contest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/process"
)

// Print writes the verdict, the guilty line if a sanitizer names one, the input if it is
// short, and some of the standard error.
func (f *Failure) Print(w io.Writer) {
	const longestShownInput = 1000
	fmt.Fprintf(w, "%s: %v\n", f.Solver.Name, f.Result.Failure)
	if line := f.Solver.source.guiltyLine(f.sanitizersReport()); line != "" {
		fmt.Fprintln(w, "at", line)
	}
	if len(f.Text) <= longestShownInput {
		fmt.Fprintf(w, "input:\n%s", f.Text)
	} else {
		fmt.Fprintf(w, "input: %s with N up to %d, too long to show\n", count(len(f.Cases), "case"), LargestSize(f.Cases))
	}
	if lines := f.errorsToShow(); len(lines) > 0 {
		fmt.Fprintln(w, "standard error:")
		for _, line := range lines {
			fmt.Fprintln(w, "  "+line)
		}
	}
}

func (f *Failure) errorsToShow() []string {
	const firstLines, lastLines, reportLines = 4, 10, 6
	// A report ends in a dump of memory. Why a program aborted stands before its report.
	if errors.Is(f.Result.Failure, ErrSanitizer) {
		return process.Excerpt(f.sanitizersReport(), reportLines, 0)
	}
	beforeReport := bytes.TrimSuffix(f.Result.Errors, f.sanitizersReport())
	return process.Excerpt(beforeReport, firstLines, lastLines)
}

// sanitizersReport returns the standard error from the start of a report on, or nil if there is none.
func (f *Failure) sanitizersReport() []byte {
	match := reportStart.FindIndex(f.Result.Errors)
	if match == nil || !f.Solver.source.sanitize {
		return nil
	}
	return f.Result.Errors[match[0]:]
}

// Save writes a failure's input, the program's output, its standard error and a
// right answer. It lists them on w, and returns the path of the input.
//
// The files are named for the solver and the input. So they replace only those of an
// earlier run of the same command on the same input, which would now mislead.
func (t *Test) Save(ctx context.Context, f *Failure, dir outdir.Dir, w io.Writer) (inputPath string, err error) {
	stem := dir.Path(fmt.Sprintf("%s-%.4x", t.Problem.Name, sha256.Sum256(slices.Concat([]byte(f.Solver.Name+"\n"), f.Text))))
	save := func(label, ending string, contents []byte) {
		if err == nil {
			err = os.WriteFile(stem+ending, contents, 0o666)
		}
		if err == nil {
			fmt.Fprintf(w, "%s: %s\n", label, stem+ending)
		}
	}
	save("output", ".out", f.Result.Output)
	save("errors", ".err", f.Result.Errors)
	if answer, answerErr := t.rightAnswer(ctx, f); answerErr == nil {
		save("right answer", ".ans", answer)
	} else {
		fmt.Fprintf(w, "right answer: not saved, as %v\n", answerErr)
	}
	save("saved", ".in", f.Text)
	return stem + ".in", err
}

func (t *Test) rightAnswer(ctx context.Context, f *Failure) ([]byte, error) {
	errUnsolved := errors.New("lab itself did not solve this input in time")
	if f.Unsolved {
		return nil, errUnsolved
	}
	patience := t.patience(f.Result)
	if ctx.Err() != nil { // shrinking was interrupted, and a small input still deserves its answer
		ctx, patience = context.WithoutCancel(ctx), 200*time.Millisecond
	}
	answer, err := awaitFor(ctx, patience, func() ([]byte, error) { return solve(t.Problem, t.Problem.Default(), f.Text) })
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return nil, errUnsolved
	}
	return answer, err
}

// Save writes the inputs that took the most time and the most memory, and lists them on w.
func (c *Coverage) Save(dir outdir.Dir, w io.Writer) error {
	save := func(label string, r run) error {
		if r.text == nil {
			return nil
		}
		path := dir.Path(fmt.Sprintf("%s-%s-%.4x.in", c.test.Problem.Name, label, sha256.Sum256(r.text)))
		if err := os.WriteFile(path, r.text, 0o666); err != nil {
			return err
		}
		_, err := fmt.Fprintln(w, "saved:", path)
		return err
	}
	return errors.Join(save("slowest", c.slowest), save("memory", c.hungriest))
}
