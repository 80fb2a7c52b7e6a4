//go:build !amd64 || purego

package simd

func detect() bool { return false }
