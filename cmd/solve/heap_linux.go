package main

import (
	"syscall"
	"unsafe"
)

// useHugePages moves the heap's frontier onto fresh huge pages, as page faults
// would take a fifth of a short run. Nothing depends on this working: it skips
// memory without touching it, and gives advice.
func useHugePages() {
	const (
		stretch = 4 << 20  // what the runtime maps at a time
		block   = 40 << 10 // small enough to use up the pages that it has set aside
	)
	skip := func() (start uintptr) {
		skipped = make([]byte, block)
		return uintptr(unsafe.Pointer(&skipped[block-1])) &^ (stretch - 1)
	}
	first := skip()
	for range stretch/block + 2 {
		if start := skip(); start != first {
			_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, stretch, syscall.MADV_HUGEPAGE)
			return
		}
	}
}

// skipped is global so that it is allocated on the heap.
var skipped []byte
