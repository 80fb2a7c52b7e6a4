package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// forkAndWait has sh fork a process that waits on descriptor 3 and then becomes
// the program, whose words sh does not interpret. Its id goes to descriptor 4.
const forkAndWait = `exec 5<&0; (read -r _ <&3; exec "$@" <&5 3<&- 4>&- 5<&-) & echo $! >&4`

// forkerName starts sh's own messages, which tells them from the program's.
const forkerName = "cannot start the program"

// adoptOrphans makes this process the parent of any descendant whose own parent ends.
// It also takes a name of its own, so that "killall -9 lab" leaves it to clean up.
var adoptOrphans = sync.OnceValue(func() error {
	_ = os.WriteFile("/proc/self/comm", []byte(stopwatchName), 0)
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
})

// launch starts the program as an adopted child of sh. Even the stopwatch's own
// 14 MB would be a floor under a child's peak memory, and sh has about one.
func launch(cmd *exec.Cmd) (guest, error) {
	if adoptOrphans() != nil { // as under an emulator
		return launchChild(cmd)
	}
	gate, opener, err := os.Pipe()
	if err != nil {
		return guest{}, err
	}
	defer gate.Close()
	defer opener.Close() // which lets the program start
	ids, idWriter, err := os.Pipe()
	if err != nil {
		return guest{}, err
	}
	defer ids.Close()
	defer idWriter.Close()
	cmd.Path = "/bin/sh"
	cmd.Args = slices.Concat([]string{"sh", "-c", forkAndWait, forkerName}, cmd.Args)
	cmd.ExtraFiles = []*os.File{gate, idWriter}
	if err := cmd.Run(); err != nil {
		return guest{}, err
	}
	var id int
	if _, err := fmt.Fscan(ids, &id); err != nil {
		return guest{}, err
	}
	adopted, err := os.FindProcess(id)
	return guest{process: adopted, leader: cmd.Process, started: time.Now()}, err
}

// launchFailure returns an error if sh could not become the program.
func launchFailure(r report) error {
	if r.BadExit != "" && bytes.HasPrefix(r.Errors, []byte(forkerName)) {
		return errors.New(string(bytes.TrimSpace(r.Errors)))
	}
	return nil
}

// killAll kills and reaps what the guest left running, in its group or not.
func (g guest) killAll() {
	killSurvivors(g.leader)
	for patience := time.Now().Add(lingering); time.Now().Before(patience); {
		reaped, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		}
		if reaped == 0 {
			for _, survivor := range descendants() {
				_ = unix.Kill(survivor.id, unix.SIGKILL)
			}
			time.Sleep(time.Millisecond)
		}
	}
}

// usageOfDescendants returns their CPU time so far, and the most resident bytes that any one has now.
func usageOfDescendants() (usage Usage) {
	for _, descendant := range descendants() {
		usage.PeakBytes = max(usage.PeakBytes, descendant.residentBytes)
		usage.CPU += descendant.cpu
	}
	return usage
}
