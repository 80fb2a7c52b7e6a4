//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func detect() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
}
