//go:build !linux

package main

func useHugePage() {}
