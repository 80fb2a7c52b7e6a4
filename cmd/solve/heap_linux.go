package main

import (
	"syscall"
	"unsafe"
)

// useHugePage moves the heap's frontier onto a fresh huge page. At contest sizes
// the process lives for 3 ms, and a third of that would go to page faults. Nothing
// depends on this working: it skips memory that is never touched, and gives advice.
func useHugePage() {
	const hugePage, large = 2 << 20, 128 << 10
	end := func(block []byte) uintptr {
		return uintptr(unsafe.Pointer(unsafe.SliceData(block))) + uintptr(len(block))
	}
	skipped = make([]byte, large)
	// Reaching a little past the boundary makes the runtime map what lies beyond it.
	skipped = make([]byte, large+hugePage-end(skipped)%hugePage)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, end(skipped)&^(hugePage-1), hugePage, syscall.MADV_HUGEPAGE)
}

// skipped is global so that it is allocated on the heap.
var skipped []byte
