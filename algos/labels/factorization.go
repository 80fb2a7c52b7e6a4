package labels

import "github.com/algolab/algolab/algos/internal/square"

// Factorization counts each pair's common divisors from the two factorisations,
// and matches the matrix against those counts, in O(N² log N).
func Factorization(m Matrix) ([]int, error) {
	if err := square.CheckSize(m, sizes); err != nil {
		return nil, err
	}
	least := newFactorTable(m.N)
	factors, all := make([][]factor, m.N+1), make([]factor, 0, 3*m.N)
	for x := 1; x <= m.N; x++ {
		start := len(all)
		all = least.appendFactors(all, x)
		factors[x] = all[start:]
	}
	return match(m, least, func(label int, row []uint8) {
		for other := 1; other < len(row); other++ {
			row[other] = commonDivisors(factors[label], factors[other])
		}
		row[label] = 0
	})
}

func commonDivisors(a, b []factor) uint8 {
	count := uint16(1)
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].prime < b[0].prime:
			a = a[1:]
		case a[0].prime > b[0].prime:
			b = b[1:]
		default:
			count *= min(a[0].exponent, b[0].exponent) + 1
			a, b = a[1:], b[1:]
		}
	}
	return uint8(count)
}
