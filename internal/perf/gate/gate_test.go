package gate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/results"
)

// run makes samples of rows B0, B1 and so on with 2% noise; B0 is slowed by a factor.
func run(t *testing.T, rng *rand.Rand, rows, samples int, factor float64) *results.Set {
	var text strings.Builder
	for i := range rows * samples {
		time := 1000 * math.Exp(0.02*rng.NormFloat64())
		if i%rows == 0 {
			time *= factor
		}
		fmt.Fprintf(&text, "BenchmarkB%d-2 1 %f ns/op\n", i%rows, time)
	}
	set := new(results.Set)
	if err := set.Add([]byte(text.String()), "f"); err != nil {
		t.Fatal(err)
	}
	return set
}

func TestAlarmRates(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, test := range []struct {
		factor, threshold float64
		least, most       int
	}{{1, 0, 0, 5}, {1.1, 0.05, 98, 100}, {1.1, 0.2, 0, 0}, {0.5, 0.05, 0, 0}} {
		alarms := 0
		for range 100 {
			c, err := Compare(run(t, rng, 20, 10, 1), run(t, rng, 20, 10, test.factor), test.threshold)
			if err != nil {
				t.Fatal(err)
			}
			alarms += min(c.Slowdowns(), 1)
		}
		if alarms < test.least || alarms > test.most {
			t.Errorf("%+v: %d alarms in 100", test, alarms)
		}
	}
}

func TestTooFewSamplesDependsOnTheRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, test := range []struct{ rows, enough int }{{1, 4}, {23, 6}, {24, 7}} {
		if _, err := Compare(run(t, rng, test.rows, test.enough-1, 1), run(t, rng, test.rows, test.enough-1, 10), 0.05); err == nil {
			t.Errorf("%+v: judged on too few samples", test)
		}
		if c, err := Compare(run(t, rng, test.rows, test.enough, 1), run(t, rng, test.rows, test.enough, 10), 0.05); c.Slowdowns() != 1 {
			t.Errorf("%+v: missed a tenfold slowdown: %v", test, err)
		}
	}
}

func TestVanished(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	if c, err := Compare(run(t, rng, 3, 6, 1), run(t, rng, 2, 6, 1), 0.05); err != nil || !slices.Equal(c.Vanished, []string{"B2-2"}) {
		t.Errorf("vanished %v, %v", c.Vanished, err)
	}
}
