//go:build !linux

// Package pages advises the kernel about large buffers.
package pages

// PreferHuge does nothing on this system.
func PreferHuge([]byte) {}
