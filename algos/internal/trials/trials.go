// Package trials scales the solvers' tests for go test -short, and calibrates their constants.
package trials

import "testing"

// Count returns how many trials a test makes: all of them, or a tenth under -short.
func Count(all int) int {
	if testing.Short() {
		return (all + 9) / 10
	}
	return all
}

// SkipIfShort skips a test that needs megabytes of text to mean anything.
func SkipIfShort(t testing.TB) {
	if testing.Short() {
		t.Skip("needs a long input")
	}
}
