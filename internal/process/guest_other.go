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

// usageOfDescendants is not known here, so memory and CPU time are judged only once a program has ended.
func usageOfDescendants() Usage { return Usage{} }

// killMarked cannot see another process's environment here.
func killMarked(string) {}
