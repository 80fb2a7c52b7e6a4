package sample

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func canShareACore() bool {
	_, err := os.Stat("/proc/self/schedstat")
	return err == nil
}

// holdToOneCore makes some processes share the core that the kernel last thought fit for work, until release is called.
// They have started by now, so runtime.NumCPU still gives every core.
func holdToOneCore(pids []int) (release func()) {
	var core uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	var all, one unix.CPUSet
	_ = unix.SchedGetaffinity(0, &all) // it cannot fail for the caller
	one.Set(int(core))
	setCores := func(cores *unix.CPUSet) {
		for _, pid := range pids {
			for _, thread := range threadsOf(pid) {
				_ = unix.SchedSetaffinity(thread, cores) // it may have just ended
			}
		}
	}
	setCores(&one)
	return func() { setCores(&all) }
}

func threadsOf(pid int) (threads []int) {
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid)) // it may have just ended
	for _, entry := range entries {
		thread, _ := strconv.Atoi(entry.Name())
		threads = append(threads, thread)
	}
	return threads
}

// threadFile returns the start of one of a thread's files in /proc.
func threadFile(pid, thread int, name string) []byte {
	fd, err := unix.Open(fmt.Sprintf("/proc/%d/task/%d/%s", pid, thread, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	start := make([]byte, 64)
	n, _ := unix.Read(fd, start)
	return start[:max(n, 0)]
}

// runnableThreads are running, or queued for a core.
func runnableThreads(pid int) (runnable []int) {
	for _, thread := range threadsOf(pid) {
		if bytes.Contains(threadFile(pid, thread, "stat"), []byte(") R ")) {
			runnable = append(runnable, thread)
		}
	}
	return runnable
}

// threadTimes returns the CPU time of each of a process's threads.
func threadTimes(pid int) map[int]time.Duration {
	times := map[int]time.Duration{}
	for _, thread := range threadsOf(pid) {
		var ran time.Duration
		fmt.Sscan(string(threadFile(pid, thread, "schedstat")), &ran)
		times[thread] = ran
	}
	return times
}
