package process

import (
	"os"
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

func killTree(leader *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// killSurvivors cannot find the children of a process that has ended.
func killSurvivors(*os.Process) {}

// peakBytes is not known once a process has ended.
func peakBytes(*os.ProcessState) int64 { return 0 }
