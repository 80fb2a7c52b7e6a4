//go:build !linux

package program

func forgetPeak() {}
