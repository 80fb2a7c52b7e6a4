//go:build !linux

package pages

import "os"

func preferHuge([]byte) {}

func populate([]byte) {}

// Map returns nil: files are mapped only on Linux.
func Map(*os.File, int64) []byte { return nil }

// Release has nothing to do.
func Release([]byte) {}

// Unmap has nothing to do.
func Unmap([]byte) {}
