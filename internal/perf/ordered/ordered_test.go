package ordered

import (
	"slices"
	"testing"
)

func TestTheOrderIsThatFirstSeen(t *testing.T) {
	keys := []string{"z", "a", "z", "m", "a"}
	var positions Map[string, []int]
	for i, key := range keys {
		Append(&positions, key, i)
	}
	want := []string{"z", "a", "m"}
	if !slices.Equal(positions.Keys, want) || !slices.Equal(*positions.Values[1], []int{1, 4}) {
		t.Errorf("keys %v, and a at %v", positions.Keys, *positions.Values[1])
	}
	if got := Distinct(keys); !slices.Equal(got, want) {
		t.Errorf("Distinct = %v", got)
	}
}
