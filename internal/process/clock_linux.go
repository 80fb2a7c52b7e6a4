package process

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

// forkAndWait has sh fork a process that waits on descriptor 3 and then becomes
// the program, whose words sh does not interpret. Its id goes to descriptor 4.
const forkAndWait = `exec 5<&0; (read -r _ <&3; exec "$@" <&5 3<&- 4>&- 5<&-) & echo $! >&4`

// clock runs the program as an adopted child of sh. Even the stopwatch's own
// 14 MB would be a floor under a child's peak memory, and sh has about one.
func clock(p Program) (Usage, error) {
	sh, err := exec.LookPath("/bin/sh")
	if err != nil || unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return clockChild(p)
	}
	gate, opener, err := os.Pipe()
	if err != nil {
		return Usage{}, err
	}
	ids, idWriter, err := os.Pipe()
	if err != nil {
		return Usage{}, err
	}
	forker := attached(append(Program{sh, "-c", forkAndWait, "sh"}, p...))
	forker.ExtraFiles = []*os.File{gate, idWriter}
	if err := forker.Run(); err != nil {
		return Usage{}, err
	}
	var id int
	if _, err := fmt.Fscan(ids, &id); err != nil {
		return Usage{}, err
	}
	adopted, err := os.FindProcess(id)
	if err != nil {
		return Usage{}, err
	}
	start := time.Now()
	opener.Close()
	state, err := adopted.Wait()
	elapsed := time.Since(start)
	if err != nil {
		return Usage{}, err
	} else if !state.Success() {
		return Usage{}, &exec.ExitError{ProcessState: state}
	}
	return Usage{elapsed, peakBytes(state)}, nil
}
