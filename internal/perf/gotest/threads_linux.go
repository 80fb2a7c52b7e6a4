package gotest

import (
	"bytes"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// A glance is which of a process's threads could run at some moment.
// Unlike CPU time, that does not depend on what else the machine is doing.
type glance struct {
	at       time.Time
	runnable []int
}

func glanceAt(r *run) glance {
	tasks := "/proc/" + strconv.Itoa(r.cmd.Process.Pid) + "/task/"
	g := glance{at: time.Now()}
	threads, _ := os.ReadDir(tasks) // it may have just ended
	for _, thread := range threads {
		if isRunnable(tasks + thread.Name() + "/stat") {
			id, _ := strconv.Atoi(thread.Name())
			g.runnable = append(g.runnable, id)
		}
	}
	return g
}

// isRunnable reads a thread's state, which follows its name in brackets.
func isRunnable(statPath string) bool {
	fd, err := unix.Open(statPath, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	var start [64]byte
	n, _ := unix.Read(fd, start[:])
	return bytes.Contains(start[:max(n, 0)], []byte(") R "))
}

// watch glances at a run that has the machine to itself, until it exits.
func watch(r *run) {
	var glances []glance
	for !r.hasExited() {
		pause(slice)
		glances = append(glances, glanceAt(r))
	}
	r.activity = activityWhileTimed(r, glances)
}

// activityWhileTimed takes the timer to have run just before the figures arrived.
func activityWhileTimed(r *run, glances []glance) (a activity) {
	began := r.reported.Add(-r.timed())
	for _, g := range glances {
		if g.at.Before(began) || g.at.After(r.reported.Add(-slice)) {
			continue
		}
		a.glances++
		if len(g.runnable) == 0 {
			a.idle++
		} else if len(g.runnable) > 1 {
			a.parallel++
		}
	}
	return a
}

// pause is time.Sleep without its millisecond of slack.
func pause(d time.Duration) {
	left := unix.NsecToTimespec(int64(d))
	for unix.Nanosleep(&left, &left) == unix.EINTR {
	}
}
