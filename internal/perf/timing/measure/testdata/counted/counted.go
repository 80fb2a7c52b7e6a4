// Package counted has benchmarks whose statements can be counted by eye.
package counted

// Sum executes n+3 statements.
func Sum(n int) int {
	sum := 0
	for i := range n {
		sum += i
	}
	return sum
}
