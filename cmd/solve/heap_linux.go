package main

import (
	"syscall"
	"unsafe"
)

// useHugePage moves the heap's frontier onto a fresh huge page. At contest sizes
// the process lives for 3 ms, and a third of that would go to page faults. Nothing
// depends on this working: it skips memory without touching it, and gives advice.
func useHugePage() {
	const hugePage = 2 << 20
	// Blocks this small also use up the pages that the runtime has set aside.
	const block = 40 << 10
	skip := func() (page uintptr) {
		skipped = make([]byte, block)
		return uintptr(unsafe.Pointer(&skipped[block-1])) &^ (hugePage - 1)
	}
	first := skip()
	for range hugePage/block + 2 {
		if page := skip(); page != first {
			_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, page, hugePage, syscall.MADV_HUGEPAGE)
			return
		}
	}
}

// skipped is global so that it is allocated on the heap.
var skipped []byte
