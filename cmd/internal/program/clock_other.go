//go:build !linux

package program

func clock(p Program) (Usage, error) { return clockChild(p) }
