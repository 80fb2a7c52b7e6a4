//go:build ignore

// This file logs the files that a test binary opens, as the cache of go test does, but from the very start.
// An overlay cannot add a standard package, so it joins internal/cfg, which has no code of its own. That imports
// nothing that package os does not, and its path sorts first, so it is initialised before anything can open a file.

package cfg

import (
	"internal/testlog"
	"runtime"
	"sync"
	"syscall"
)

// A Read is a file that was opened or looked at, or a program that was started.
type Read struct {
	// Path is the working directory, a zero byte, and the path as it was given.
	Path    string
	Program bool
}

type logger struct {
	sync.Mutex
	directory string
	seen      map[Read]bool
}

var log logger

func init() {
	if value, _ := syscall.Getenv("ALGOLAB_READS"); value != "" {
		syscall.Unsetenv("ALGOLAB_READS")
		testlog.SetLogger(&log)
	}
}

// TakeReads returns what was read since the last call.
func TakeReads() (reads []Read) {
	log.Lock()
	defer log.Unlock()
	for read := range log.seen {
		reads = append(reads, read)
	}
	log.seen = nil
	return reads
}

func (l *logger) Getenv(string) {}

func (l *logger) Stat(file string) { l.add(file, false) }

func (l *logger) Open(file string) {
	var callers [3]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "os.StartProcess" {
			l.add(file, true)
			return
		}
	}
	l.add(file, false)
}

func (l *logger) Chdir(string) {
	l.Lock()
	defer l.Unlock()
	l.directory = ""
}

func (l *logger) add(file string, program bool) {
	l.Lock()
	defer l.Unlock()
	if l.directory == "" {
		l.directory, _ = syscall.Getwd()
	}
	if l.seen == nil {
		l.seen = map[Read]bool{}
	}
	l.seen[Read{l.directory + "\x00" + file, program}] = true
}
