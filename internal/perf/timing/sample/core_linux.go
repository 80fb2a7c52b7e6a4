package sample

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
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

// starve lets a process run for only a share of the time, up to a limit or until release is called.
func starve(pid int, share float64, limit time.Duration) (release func()) {
	const slice = time.Millisecond // less than the kernel's own
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	var starving sync.WaitGroup
	starving.Go(func() {
		for ctx.Err() == nil {
			time.Sleep(slice)
			_ = unix.Kill(pid, unix.SIGSTOP) // it may have just ended
			select {
			case <-ctx.Done():
			case <-time.After(time.Duration(float64(slice) / share)):
			}
			_ = unix.Kill(pid, unix.SIGCONT)
		}
	})
	return func() {
		cancel()
		starving.Wait()
	}
}
