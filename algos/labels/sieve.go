package labels

import "github.com/algolab/algolab/algos/internal/square"

// Sieve builds each label's row by striding over the multiples of its divisors,
// and matches the matrix against those rows, in O(N²).
func Sieve(m Matrix) ([]int, error) {
	if err := square.CheckSize(m, sizes); err != nil {
		return nil, err
	}
	return match(m, newFactorTable(m.N), sieveRow)
}

// sieveRow is a [rowMaker].
func sieveRow(label int, row []uint8) {
	row[0] = 1
	for filled := 1; filled < len(row); filled *= 2 {
		copy(row[filled:], row[:filled])
	}
	stride := func(divisor int) {
		for multiple := divisor; divisor > 1 && multiple < len(row); multiple += divisor {
			row[multiple]++
		}
	}
	for divisor := 1; divisor*divisor <= label; divisor++ {
		if label%divisor == 0 {
			stride(divisor)
			if divisor*divisor < label {
				stride(label / divisor)
			}
		}
	}
	row[label] = 0
}
