package labels

// A factorTable holds the least prime factor of each number from 2 up.
type factorTable []uint16

func newFactorTable(n int) factorTable {
	least := make(factorTable, n+1)
	for p := 2; p <= n; p++ {
		if least[p] != 0 {
			continue
		}
		least[p] = uint16(p)
		for multiple := p * p; multiple <= n; multiple += p {
			if least[multiple] == 0 {
				least[multiple] = uint16(p)
			}
		}
	}
	return least
}

// primesDescending returns the primes of the table, the largest first.
func (least factorTable) primesDescending() []int {
	var primes []int
	for p := len(least) - 1; p >= 2; p-- {
		if int(least[p]) == p {
			primes = append(primes, p)
		}
	}
	return primes
}

// A factor is a prime and its exponent.
type factor struct{ prime, exponent uint16 }

// split returns the factor of x's least prime, and x without it.
func (least factorTable) split(x int) (first factor, rest int) {
	first.prime = least[x]
	for ; least[x] == first.prime; x = int(uint32(x) / uint32(first.prime)) {
		first.exponent++
	}
	return first, x
}

// appendFactors appends the factors of x, the least prime first.
func (least factorTable) appendFactors(factors []factor, x int) []factor {
	for x > 1 {
		var first factor
		first, x = least.split(x)
		factors = append(factors, first)
	}
	return factors
}
