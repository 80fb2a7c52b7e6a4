package digits

import (
	"math"
	"strconv"
	"testing"
)

func TestAgainstStrconv(t *testing.T) {
	values := []int{-1, 1e8 - 1, 1e8, math.MaxInt32}
	for value := range 20000 {
		values = append(values, value, value*5003)
	}
	for _, value := range values {
		want := "x" + strconv.Itoa(value) + " 7\n"
		if got := AppendLine([]byte("x"), []int{value, 7}, ' '); string(got) != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
