//go:build !linux

package process

import (
	"os/exec"
	"syscall"
)

func dieWithParent(*syscall.SysProcAttr) {}

func launch(cmd *exec.Cmd) (guest, error) { return launchChild(cmd) }

// launchFailure finds nothing, as launch has already returned any such error.
func launchFailure(report) error { return nil }

func (g guest) killAll() { killSurvivors(g.leader) }

// largestDescendant is not known here, so memory is judged only once a program has ended.
func largestDescendant() int64 { return 0 }

// killMarked cannot see another process's environment here.
func killMarked(string) {}
