package pages

import (
	"os"
	"syscall"
)

// Map maps the first size bytes of a file for reading. It returns nil if it cannot.
func Map(file *os.File, size int64) []byte {
	conn, err := file.SyscallConn()
	if err != nil || int64(int(size)) != size {
		return nil
	}
	var view []byte
	if conn.Control(func(fd uintptr) {
		view, err = syscall.Mmap(int(fd), 0, int(size), syscall.PROT_READ, syscall.MAP_SHARED)
	}) != nil || err != nil {
		return nil
	}
	return view
}

// Release stops part of a mapping from counting as the process's memory. It can still be read.
func Release(part []byte) { _ = syscall.Madvise(part, syscall.MADV_DONTNEED) } // only advice

// Unmap ends a mapping that Map returned.
func Unmap(view []byte) { _ = syscall.Munmap(view) } // fails only for another slice

func preferHuge(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) } // only advice

func populate(memory []byte) {
	const populateWrite = 23                   // MADV_POPULATE_WRITE, from Linux 5.14
	_ = syscall.Madvise(memory, populateWrite) // only advice
}
