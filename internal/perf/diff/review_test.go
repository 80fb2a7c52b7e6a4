package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestShardsAreDisjointWholeAndEven(t *testing.T) {
	for seed := range uint64(50) {
		shards := 1 + int(seed%5)
		taken := map[string]int{}
		affected := make([]int, shards)
		var all int
		for shard := 1; shard <= shards; shard++ {
			rng := rand.New(rand.NewPCG(seed, 1))
			r := &review{Review: &Review{Shard: shard, Shards: shards}}
			all = 0
			for range 1 + rng.IntN(4) {
				p := new(reviewedPackage)
				for range rng.IntN(9) {
					p.functions = append(p.functions, &function{name: fmt.Sprint(all), reason: []string{"", "it changed"}[rng.IntN(2)]})
					all++
				}
				r.packages = append(r.packages, p)
			}
			r.shard()
			for _, p := range r.packages {
				for _, f := range p.functions {
					if f.isOurs() {
						taken[f.name]++
						affected[shard-1] += min(len(f.reason), 1)
					}
				}
			}
		}
		for i := range all {
			if taken[fmt.Sprint(i)] != 1 {
				t.Fatalf("seed %d: function %d is in %d shards", seed, i, taken[fmt.Sprint(i)])
			}
		}
		if slices.Max(affected)-slices.Min(affected) > 1 {
			t.Errorf("seed %d: the shards have %v to measure", seed, affected)
		}
	}
}
