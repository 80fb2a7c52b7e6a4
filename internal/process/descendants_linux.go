package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A status is what /proc/ID/stat says of a process.
type status struct {
	id, parent    int
	residentBytes int64
	// cpu includes the time of the children that it has waited for.
	cpu time.Duration
}

// descendants returns this process's children, their children and so on.
func descendants() []status {
	children := map[int][]status{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if s, ok := readStatus(entry.Name()); ok {
			children[s.parent] = append(children[s.parent], s)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].id]...)
	}
	return found
}

// readStatus fails for an entry of /proc that is not a process, or no longer one.
func readStatus(entry string) (s status, ok bool) {
	// Fields are counted from the end of the process's name, which may hold spaces.
	const parentField, firstTimeField, timeFields, residentPagesField = 1, 11, 4, 21
	const tick = 10 * time.Millisecond // as Linux fixes it for /proc
	id, err := strconv.Atoi(entry)
	if err != nil {
		return status{}, false
	}
	text, _ := os.ReadFile("/proc/" + entry + "/stat")
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if len(fields) <= residentPagesField {
		return status{}, false
	}
	parent, _ := strconv.Atoi(fields[parentField])
	pages, _ := strconv.ParseInt(fields[residentPagesField], 10, 64)
	s = status{id: id, parent: parent, residentBytes: pages * int64(os.Getpagesize())}
	for _, field := range fields[firstTimeField:][:timeFields] {
		ticks, _ := strconv.Atoi(field)
		s.cpu += time.Duration(ticks) * tick
	}
	return s, true
}

// killMarked kills the processes that were started with a setting in their environment.
func killMarked(setting string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(environment, []byte(setting)) {
			_ = syscall.Kill(id, syscall.SIGKILL) // it may have just ended
		}
	}
}
