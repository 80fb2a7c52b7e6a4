//go:build !linux

package process

func clock(p Program) (Usage, error) { return clockChild(p) }
