package pages

import (
	"syscall"
	"unsafe"
)

// preferHuge covers the huge pages at both ends too, which the memory shares with other
// parts of the heap. Each would otherwise take up to 511 small faults.
func preferHuge(memory []byte) {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	start, end := address&^(hugePage-1), (address+uintptr(len(memory))+hugePage-1)&^(hugePage-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE) // only advice
}

func populate(memory []byte) {
	const populateWrite = 23                   // MADV_POPULATE_WRITE, from Linux 5.14
	_ = syscall.Madvise(memory, populateWrite) // only advice
}
