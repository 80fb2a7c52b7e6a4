package pages

import "syscall"

func preferHuge(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) } // only advice

func populate(memory []byte) {
	const populateWrite = 23                   // MADV_POPULATE_WRITE, from Linux 5.14
	_ = syscall.Madvise(memory, populateWrite) // only advice
}
