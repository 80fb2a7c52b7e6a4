package algos

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

// checkAgreement requires every implementation to give a right answer to text, or the same typed error.
func checkAgreement(t *testing.T, p *problem.Problem, text []byte) {
	t.Helper()
	cases, want := p.ReadValid(bytes.NewReader(text), problem.ReadOptions{})
	if _, typed := errors.AsType[*problem.InputError](want); want != nil && !typed {
		t.Fatalf("untyped error %v for %q", want, text)
	}
	for _, implementation := range p.Implementations {
		var out bytes.Buffer
		err := p.Run(&out, bytes.NewReader(text), implementation, problem.ReadOptions{})
		if fmt.Sprint(err) != fmt.Sprint(want) {
			t.Fatalf("%s: %v, but the default: %v, for %q", implementation.Name, err, want, text)
		}
		if err == nil {
			if err := p.CheckOutput(cases, out.Bytes(), true); err != nil {
				t.Fatalf("%s: %v for %q", implementation.Name, err, text)
			}
		}
	}
}

func TestDamagedText(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		const alphabet = "0123456789012345 \n\r\t,;.\"#-e"
		rng := rand.New(rand.NewPCG(1, 1))
		for trial := range uint64(trials.Count(1200)) {
			text := textOf(p, generate(t, p, p.Shapes[rng.IntN(len(p.Shapes))].Name, p.Sizes.Min+rng.IntN(6)*p.Sizes.Step, trial))
			for range 1 + rng.IntN(2) {
				at := rng.IntN(len(text) - 1)
				text = slices.Replace(text, at, at+rng.IntN(2), alphabet[rng.IntN(len(alphabet))])
			}
			checkAgreement(t, p, text)
		}
	})
}

// FuzzReadAndSolve offers each text to every problem's parser and solvers.
func FuzzReadAndSolve(f *testing.F) {
	for _, p := range Problems() {
		for _, text := range [][]byte{testdata(f, p, "sample.in"), textOf(p, generate(f, p, p.Shapes[0].Name, p.Sizes.Min+5*p.Sizes.Step, 1))} {
			f.Add(text)
			f.Add(append([]byte("\ufeffTitle\r# note\n"), bytes.ReplaceAll(text, []byte(" "), []byte(",0;"))...))
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, p := range Problems() {
			checkAgreement(t, p, text)
		}
	})
}
