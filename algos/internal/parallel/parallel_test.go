package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestConcurrentAllVisitsEachIndexOnceAndSeesAnyFailure(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3, 8} {
		runtime.GOMAXPROCS(cores)
		for _, entries := range []int{0, worthSharing} {
			for _, n := range []int{0, 1, 2, 7, 1000} {
				visits := make([]atomic.Int32, n)
				if !All(n, entries, func(i int) bool { return visits[i].Add(1) == 1 }) {
					t.Errorf("%d cores, n=%d: an index was visited twice", cores, n)
				}
				for bad := range n {
					if visits[bad].Load() == 0 || All(n, entries, func(i int) bool { return i != bad }) {
						t.Fatalf("%d cores, n=%d: index %d was missed", cores, n, bad)
					}
				}
			}
		}
	}
}
