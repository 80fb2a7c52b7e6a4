package labels

// The powers of a prime p share a factor with exactly ⌊N/p⌋−1 other labels.
//
// Invariant: once all primes above p are done, the vertices that still have label 1
// and share with that many are the powers of p, or of a prime that can trade places
// with it. The one with the largest row sum can be taken for the highest power, and
// its row, less one, is every other vertex's exponent of p.
//
// Checking needs no divisors either. The count of common divisors is
// multiplicative, so the row of a·b, for coprime a and b, is the product of their
// rows, entry by entry. Only the rows of prime powers are checked on their own.

import (
	"encoding/binary"
	"math/bits"

	"github.com/algolab/algolab/algos/internal/parallel"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/internal/vector"
)

// PrimeRows reads one row for each prime, between two vector passes over the
// matrix, in O(N²).
func PrimeRows(m Matrix) ([]int, error) {
	if err := square.CheckSize(m, sizes); err != nil {
		return nil, err
	}
	l := &labelling{m: m, least: newFactorTable(m.N), tallies: make([]tally, m.N), labels: make([]int, m.N)}
	parallel.All(m.N, m.N*m.N, func(vertex int) bool {
		l.labels[vertex] = 1
		l.tallies[vertex].sum, l.tallies[vertex].aboveOne = vector.Tally(m.Row(vertex))
		return true
	})
	if !l.applyPrimes() || !l.invert() || !parallel.All((m.N+1)/2, m.N*m.N, l.doublingsFit) {
		return nil, diagnose(m)
	}
	return l.labels, nil
}

type labelling struct {
	m        Matrix
	least    factorTable
	tallies  []tally
	labels   []int
	vertexOf []int32
}

func (l *labelling) applyPrimes() bool {
	// Vertices are chained by how many others they share with; -1 ends a chain.
	n := l.m.N
	links := make([]int32, 2*n+1)
	first, next := links[:n+1], links[n+1:]
	for i := range first {
		first[i] = -1
	}
	for vertex, t := range l.tallies {
		first[t.aboveOne], next[vertex] = int32(vertex), first[t.aboveOne]
	}
	for _, p := range l.least.primesDescending() {
		chain := &first[n/p-1]
		for *chain >= 0 && l.labels[*chain] != 1 {
			*chain = next[*chain]
		}
		top := *chain
		if top < 0 {
			return false
		}
		// Above √N a prime has no higher power to look for.
		for vertex := next[top]; vertex >= 0 && p <= n/p; vertex = next[vertex] {
			if l.labels[vertex] == 1 && l.tallies[vertex].sum > l.tallies[top].sum {
				top = vertex
			}
		}
		for l.labels[top] <= n/p {
			l.labels[top] *= p
		}
		if 2*p <= n && !l.applyExponents(p, l.m.Row(int(top))) {
			return false
		}
	}
	return true
}

// applyExponents multiplies each label by p to the power of its entry less one.
func (l *labelling) applyExponents(p int, row []uint8) bool {
	const ones = 0x0101010101010101
	for vertex := 0; vertex < len(row); vertex++ {
		for ; vertex+8 < len(row); vertex += 8 {
			if others := binary.LittleEndian.Uint64(row[vertex:]) ^ ones; others != 0 {
				vertex += bits.TrailingZeros64(others) / 8
				break
			}
		}
		for entry := row[vertex]; entry > 1; entry-- {
			l.labels[vertex] *= p
			if l.labels[vertex] > len(row) {
				return false
			}
		}
	}
	return true
}

// invert reports whether the labels are a permutation.
func (l *labelling) invert() bool {
	l.vertexOf = make([]int32, l.m.N+1)
	for vertex, label := range l.labels {
		l.vertexOf[label] = int32(vertex)
	}
	for vertex, label := range l.labels {
		if l.vertexOf[label] != int32(vertex) {
			return false
		}
	}
	return true
}

// doublingsFit checks an odd label and its multiples by powers of 2, while the
// row that they all need is in the cache.
func (l *labelling) doublingsFit(index int) bool {
	label := 2*index + 1
	for label <= l.m.N && l.rowFits(label) {
		label *= 2
	}
	return label > l.m.N
}

// rowFits checks a label's row, on the assumption that the rows of its divisors fit.
func (l *labelling) rowFits(label int) bool {
	n := l.m.N
	vertex := l.vertexOf[label]
	row := l.m.Row(int(vertex))
	if row[vertex] != 0 {
		return false
	}
	if label == 1 {
		return l.tallies[vertex] == tally{sum: n - 1}
	}
	power, rest := l.least.split(label)
	if rest == 1 {
		return l.primePowerFits(label, int(power.prime), row)
	}
	// The three zeros on the diagonal spoil three entries of the product.
	a, b := l.vertexOf[label/rest], l.vertexOf[rest]
	return vector.ProductMatches(row, l.m.Row(int(a)), l.m.Row(int(b))) == n-3 &&
		row[a] == uint8(power.exponent+1) && row[b] == l.divisors(rest)
}

// primePowerFits checks the entries at the multiples of p. The tally then shows
// whether all others are 1.
func (l *labelling) primePowerFits(label, p int, row []uint8) bool {
	want := tally{sum: l.m.N - 1}
	for multiple := p; multiple <= l.m.N; multiple += p {
		if multiple == label {
			continue
		}
		common := uint8(2)
		for power := p * p; power <= label && multiple%power == 0; power *= p {
			common++
		}
		if row[l.vertexOf[multiple]] != common {
			return false
		}
		want = tally{want.sum + int(common) - 1, want.aboveOne + 1}
	}
	return l.tallies[l.vertexOf[label]] == want
}

func (l *labelling) divisors(x int) uint8 {
	count := uint8(1)
	for x > 1 {
		var power factor
		power, x = l.least.split(x)
		count *= uint8(power.exponent + 1)
	}
	return count
}
