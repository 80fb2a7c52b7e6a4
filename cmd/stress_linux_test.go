package cmd_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/process"
)

func TestStressJudgesMemory(t *testing.T) {
	narrow := []string{"-shape", "star", "-min-n", "50"}
	stressFlawed(t, 1, "network", "64MiB-when-largest", append(narrow, "-memory", "48MB")...).
		says(`memory limit: reached [\d.]+MiB, and the limit is 48MiB`, "^repeat: .* -memory 48MB")
	stressFlawed(t, 0, "network", "64MiB-when-largest", "-shape", "star").
		says(`memory: +[678]\d[\d.]*MiB on shape star, N=50 \(lab gen network -shape star -n 50 -seed 1\)`)
}

func TestStressGivesALargeStack(t *testing.T) {
	needSlowTools(t, "g++")
	if process.LargestStack() < 64<<20 {
		t.Skip("the system's limit on the stack is too low")
	}
	dir := folderWith(t, map[string]string{"grid": smallGrid})
	deep := []string{"jelly", "-input", "grid", "-exec", wrongSource(t, "deep.cpp")}
	stressIn(t, dir, 0, deep...).says(`^build: g\+\+ -O2 `)
	stressIn(t, dir, 1, append(deep, "-stack", "8MiB")...).says("crash: signal: segmentation fault", "^repeat: .* -stack 8MiB")
}

func TestStressLeavesNothingBehind(t *testing.T) {
	needTools(t, "setsid")
	for _, ending := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(ending.String(), func(t *testing.T) {
			if signal.Ignored(ending) {
				t.Skip("lab would inherit that this signal is ignored")
			}
			// The program's child leaves its group, and holds a pipe open for as long as it lives.
			dir, temporary := t.TempDir(), t.TempDir()
			if err := syscall.Mkfifo(filepath.Join(dir, "held"), 0o600); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command("lab", "stress", "jelly", "-timeout", "1h", "-exec", `sh -c 'setsid sh -c "echo; sleep 600" >held & wait'`)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+temporary)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			defer cmd.Wait()
			held, err := os.Open(filepath.Join(dir, "held"))
			if err != nil {
				t.Fatal(err)
			}
			defer held.Close()
			patience := time.Now().Add(30 * time.Second)
			held.SetReadDeadline(patience)
			bufio.NewReader(held).ReadLine()
			cmd.Process.Signal(ending)
			if _, err := io.ReadAll(held); err != nil {
				t.Errorf("the program's child survives: %v", err)
				cmd.Process.Kill()
			}
			for left, _ := os.ReadDir(temporary); len(left) > 0; left, _ = os.ReadDir(temporary) {
				if time.Now().After(patience) {
					t.Fatalf("%v is left behind", left)
				}
				time.Sleep(5 * time.Millisecond)
			}
		})
	}
}

func TestStressSanitizeFindsWhatAPlainBuildPasses(t *testing.T) {
	needSlowTools(t, "gcc")
	t.Parallel()
	overrun := []string{"labels", "-shape", "sorted", "-max-n", "20", "-timeout", "1m", "-exec", wrongSource(t, "overrun.c")}
	stressIn(t, t.TempDir(), 0, overrun...).says("^ok: ", "^  next: +add -sanitize ")
	stressIn(t, t.TempDir(), 1, append(overrun, "-sanitize")...).says(
		"^found a failure at N=20 ", `: sanitizer: index 6 out of bounds for type 'int \[6\]'$`,
		`^at .*overrun.c:11: volatile int last = weights\[n - 1\];$`, `^input:\n1\n7\n`, ` in main .*overrun.c:11$`, "^repeat: .* -sanitize$")
}
