// Package pages advises the kernel about large buffers.
package pages

import "syscall"

// hugePage is the size of a huge page on the common platforms.
const hugePage = 2 << 20

// PreferHuge asks for huge pages under memory that is about to be filled, which
// saves 511 page faults in 512. The advice may be ignored.
func PreferHuge(memory []byte) {
	if len(memory) >= 2*hugePage {
		_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE)
	}
}
