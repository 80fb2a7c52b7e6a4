// Package pages gets large buffers and files into memory at the least cost.
package pages

import "unsafe"

const hugePage = 2 << 20

// Make is make for a slice that is about to be filled. If it is large, the kernel
// is asked for huge pages, which saves 511 page faults in 512.
func Make[T any](length int) []T {
	s := make([]T, length)
	if size := length * int(unsafe.Sizeof(s[0])); size >= hugePage {
		preferHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}
