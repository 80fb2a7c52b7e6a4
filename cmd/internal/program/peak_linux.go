package program

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// forgetPeak lowers the floor under a child's peak memory. It lets go of the pages
// of code that start-up touched, and resets the peak to what is left.
func forgetPeak() {
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		var access string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &access); err == nil && access == "r-xp" && strings.Contains(line, "/") {
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_DONTNEED)
		}
	}
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}
