package pages

import "syscall"

func preferHuge(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) } // only advice
