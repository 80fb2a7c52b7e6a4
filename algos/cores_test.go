package algos

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

func TestConcurrentPathsGiveTheSameOutput(t *testing.T) {
	trials.SkipIfShort(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		// The size is quick to solve, yet large enough to be shared among cores.
		n := p.Sizes.Larger[0]
		if p.Sizes.ContestCases != nil {
			n = min(1500, p.Sizes.Max)
		}
		input := generate(t, p, p.Shapes[0].Name, n, 1)
		text := textOf(p, input)
		implementations := []problem.Implementation[problem.Input]{p.Default()}
		// Network's default takes a text of this size in one pass, on one core.
		if rowwise, err := p.Implementation("rowwise"); err == nil {
			implementations = append(implementations, rowwise)
		}
		outputs := map[string]bool{}
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			for _, implementation := range implementations {
				var out strings.Builder
				if err := p.Run(&out, bytes.NewReader(text), implementation, problem.ReadOptions{}); err != nil {
					t.Fatalf("%s on %d cores: %v", implementation.Name, cores, err)
				}
				outputs[out.String()] = true
			}
		}
		for output := range outputs {
			if err := p.CheckOutput([]problem.Input{input}, []byte(output), true); err != nil || len(outputs) > 1 {
				t.Errorf("%d different outputs: %v", len(outputs), err)
			}
		}
	})
}
