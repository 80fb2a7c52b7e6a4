package network

import (
	"iter"
	"math/rand/v2"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

var shapes = []problem.Shape[Matrix]{
	{Name: "random", Generate: measured(randomTree)},
	{Name: "star", Generate: measured(star)},
	{Name: "caterpillar", Generate: measured(caterpillar)},
	{Name: "balanced", Generate: measured(balanced)},
	{Name: "spider", Generate: measured(spider)},
}

// longestLeg keeps any two computers within the contest's distance.
const longestLeg = contestDistance / 2

// measured turns a maker of trees into one of matrices, the computers shuffled.
func measured(build func(n int, rng *rand.Rand) *tree) func(int, *rand.Rand) Matrix {
	return func(n int, rng *rand.Rand) Matrix {
		t := build(n, rng)
		rng.Shuffle(n, func(i, j int) {
			t.parent[i], t.parent[j] = t.parent[j], t.parent[i]
			t.cables[i], t.cables[j] = t.cables[j], t.cables[i]
		})
		return t.matrix()
	}
}

func (t *tree) matrix() Matrix {
	m := square.New[uint16](t.computers)
	t.eachRow(func(computer int, distances []int) bool {
		row := m.Row(computer)
		for other, far := range distances {
			row[other] = uint16(far)
		}
		return true
	})
	return m
}

// plugged returns a tree of switches 0 to switches-1, with each computer one
// cable from its host.
func plugged(n, switches int, above, host func(int) int) *tree {
	t := newTree(n)
	t.addSwitch(-1, 0)
	for s := 1; s < switches; s++ {
		t.addSwitch(n+above(s), 1)
	}
	for computer := range n {
		t.parent[computer], t.cables[computer] = n+host(computer), 1
	}
	return t
}

// randomTree hangs each switch from a random earlier one. The root and each
// childless switch get a computer, and the other computers go anywhere.
func randomTree(n int, rng *rand.Rand) *tree {
	switches := max(1, n-2)
	above, depth, hasChild := make([]int, switches), make([]int, switches), make([]bool, switches)
	for s := 1; s < switches; s++ {
		for above[s] = rng.IntN(s); n <= sizes.Contest && depth[above[s]]+2 > longestLeg; {
			above[s] = rng.IntN(s)
		}
		depth[s], hasChild[above[s]] = depth[above[s]]+1, true
	}
	hosts := []int{0}
	for s := range switches {
		if !hasChild[s] {
			hosts = append(hosts, s)
		}
	}
	for len(hosts) < n {
		hosts = append(hosts, rng.IntN(switches))
	}
	return plugged(n, switches, func(s int) int { return above[s] }, func(c int) int { return hosts[c] })
}

func star(n int, _ *rand.Rand) *tree {
	return plugged(n, 1, nil, func(int) int { return 0 })
}

func caterpillar(n int, _ *rand.Rand) *tree {
	return plugged(n, (n+1)/2, func(s int) int { return s - 1 }, func(c int) int { return c / 2 })
}

// balanced is a binary heap whose last n nodes are the computers.
func balanced(n int, _ *rand.Rand) *tree {
	return plugged(n, n-1, func(s int) int { return (s - 1) / 2 }, func(c int) int { return (n + c - 2) / 2 })
}

func spider(n int, rng *rand.Rand) *tree {
	t := star(n, rng)
	for computer := range n {
		t.cables[computer] = 1 + rng.IntN(longestLeg)
	}
	return t
}

// shrink drops blocks of computers, then shortens single edges.
func shrink(m Matrix) iter.Seq[Matrix] {
	return func(yield func(Matrix) bool) {
		for block := m.N / 2; block > 0 && m.N > sizes.Min; block /= 2 {
			for first := 0; first < m.N; first += block {
				if !yield(square.Keep(m, func(i int) bool { return i < first || i >= first+block })) {
					return
				}
			}
		}
		t := insertAll(m)
		for node, cables := range t.cables {
			for shorter := cables / 2; shorter > 0 && shorter < cables; shorter += (cables - shorter + 1) / 2 {
				t.cables[node] = shorter
				if smaller := t.matrix(); smaller.At(0, 1) >= 2 && !yield(smaller) {
					return
				}
			}
			t.cables[node] = cables
		}
	}
}
