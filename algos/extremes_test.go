package algos_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
)

func extremeNamed(t *testing.T, p *problem.Problem, name string) []problem.Input {
	t.Helper()
	extreme, err := problem.Find("extreme", name, p.Extremes, func(e problem.Extreme[problem.Input]) string { return e.Name })
	if err != nil {
		t.Fatal(err)
	}
	return extreme.Generate(p.Sizes.Min, p.Sizes.Contest, rand.New(rand.NewPCG(1, 1)))
}

func TestExtremesAreWithinTheContestsLimits(t *testing.T) {
	for _, p := range algos.Problems() {
		for _, extreme := range p.Extremes {
			text := p.Format(extremeNamed(t, p, extreme.Name))
			if _, err := p.ReadValid(bytes.NewReader(text), problem.ReadOptions{Strict: true}); err != nil {
				t.Errorf("%s, %s: %v", p.Name, extreme.Name, err)
			}
		}
	}
}

func TestExtremesKeepToTheSizesAskedFor(t *testing.T) {
	const smallest, largest = 10, 20
	for _, p := range algos.Problems() {
		for _, extreme := range p.Extremes[1:] {
			for _, input := range extreme.Generate(smallest, largest, rand.New(rand.NewPCG(1, 1))) {
				if n := input.Size(); n < smallest || n > largest {
					t.Errorf("%s, %s: N is %d", p.Name, extreme.Name, n)
				}
			}
		}
	}
}

func TestFirstExtremeIsTheSample(t *testing.T) {
	for _, p := range algos.Problems() {
		text, err := os.ReadFile(filepath.Join(p.Name, "testdata", "sample.in"))
		if err != nil {
			t.Fatal(err)
		}
		want, err := p.ReadValid(bytes.NewReader(text), problem.ReadOptions{})
		if got := extremeNamed(t, p, p.Extremes[0].Name); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v (%v)", p.Name, got, want, err)
		}
	}
}

func TestExtremesReachTheLimits(t *testing.T) {
	extreme := func(problemName, name string) (cases []problem.Input, firstAnswer []int) {
		p, err := algos.Find(problemName)
		if err != nil {
			t.Fatal(err)
		}
		cases = extremeNamed(t, p, name)
		if firstAnswer, err = p.Default().Solve(cases[0]); err != nil {
			t.Fatal(err)
		}
		return cases, firstAnswer
	}
	if cases, switches := extreme("network", "the largest values and answer"); cases[0].Size()+len(switches) != 751 {
		t.Errorf("the largest network has %d switches, want 701", len(switches))
	}
	if cases, _ := extreme("network", "the most cases"); len(cases) != 2000 {
		t.Errorf("network has %d cases, want 2000", len(cases))
	}
	if cases, _ := extreme("labels", "the most cases"); len(cases) != 1000 {
		t.Errorf("labels has %d cases, want 1000", len(cases))
	}
	_, grades := extreme("jelly", "the largest values and answer")
	for i, grade := range grades {
		if grade != 5001+i {
			t.Fatalf("%d pieces of jelly need grade %d, want %d", i+1, grade, 5001+i)
		}
	}
}
