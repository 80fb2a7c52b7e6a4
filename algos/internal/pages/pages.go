// Package pages gets large buffers at the least cost.
package pages

import "unsafe"

const (
	hugePage = 2 << 20
	ownPages = 32 << 10 // a larger allocation starts on a page of its own
)

// Make is make for a slice that is about to be filled. To save page faults, the
// kernel is asked for huge pages if it is large, and else for all its pages at once.
func Make[T any](length int) []T {
	s := make([]T, length)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), length*int(unsafe.Sizeof(s[0])))
	if len(memory) >= hugePage {
		preferHuge(memory)
	} else if len(memory) > ownPages {
		populate(memory)
	}
	return s
}
