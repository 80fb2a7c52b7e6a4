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
	"slices"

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
	all, tallies := make(rows, m.N), make([]tally, m.N)
	parallel.All(m.N, m.N*m.N, func(vertex int) bool {
		all[vertex] = m.Row(vertex)
		tallies[vertex].sum, tallies[vertex].aboveOne = vector.Tally(all[vertex])
		return true
	})
	labels, found := labelByPrimes(all, tallies, 0)
	if !found {
		return nil, diagnose(m)
	}
	return labels, nil
}

type labelling struct {
	n        int
	rows     rows
	least    factorTable
	tallies  []tally
	labels   []int
	vertexOf []int32
}

// labelByPrimes finds the labels and checks every entry. bufferSize is N if any row is packed.
func labelByPrimes(all rows, tallies []tally, bufferSize int) (labels []int, found bool) {
	n := len(all)
	l := &labelling{n: n, rows: all, least: newFactorTable(n), tallies: tallies, labels: slices.Repeat([]int{1}, n)}
	if !l.applyPrimes(make([]uint8, bufferSize)) || !l.invert() {
		return nil, false
	}
	return l.labels, parallel.AllWithBuffer(n, n*n, 3*bufferSize, l.rowFits)
}

func (l *labelling) applyPrimes(buffer []uint8) bool {
	// Vertices are chained by how many others they share with; -1 ends a chain.
	n := l.n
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
		if 2*p <= n && !l.applyExponents(p, l.rows.unpacked(top, buffer)) {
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
	l.vertexOf = make([]int32, l.n+1)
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

// rowFits checks a vertex's row, on the assumption that the rows of its label's divisors fit.
func (l *labelling) rowFits(index int, buffer []uint8) bool {
	vertex, label := int32(index), l.labels[index]
	if l.rows.at(vertex, vertex) != 0 {
		return false
	}
	if label == 1 {
		return l.tallies[vertex] == tally{sum: l.n - 1}
	}
	// Splitting off the largest prime's power leaves few different rests, whose rows stay in the cache.
	power, restDivisors := label, uint8(1)
	least, larger := l.least.split(power)
	for larger > 1 {
		power = larger
		restDivisors *= uint8(least.exponent + 1)
		least, larger = l.least.split(power)
	}
	if power == label {
		return l.primePowerFits(label, int(least.prime))
	}
	// The three zeros on the diagonal spoil three entries of the product.
	a, b := l.vertexOf[power], l.vertexOf[label/power]
	return l.rows.productMatches(vertex, a, b, buffer) == l.n-3 &&
		l.rows.at(vertex, a) == uint8(least.exponent+1) && l.rows.at(vertex, b) == restDivisors
}

// primePowerFits checks the entries at the multiples of p. The tally then shows
// whether all others are 1.
func (l *labelling) primePowerFits(label, p int) bool {
	vertex, want := l.vertexOf[label], tally{sum: l.n - 1}
	for multiple := p; multiple <= l.n; multiple += p {
		if multiple == label {
			continue
		}
		common := uint8(2)
		for power := p * p; power <= label && multiple%power == 0; power *= p {
			common++
		}
		if l.rows.at(vertex, l.vertexOf[multiple]) != common {
			return false
		}
		want = tally{want.sum + int(common) - 1, want.aboveOne + 1}
	}
	return l.tallies[vertex] == want
}
