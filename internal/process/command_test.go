//go:build unix

package process

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// victimVariable makes the test binary a process that holds resources until it is killed.
const victimVariable = "PROCESS_TEST_VICTIM"

func TestMain(m *testing.M) {
	ServeStopwatch()
	if os.Getenv(victimVariable) != "" {
		beVictim()
	}
	m.Run()
}

func beVictim() {
	dir, _, err := Scratch("test")
	if err != nil {
		panic(err)
	}
	child := Command(context.Background(), "sleep", "600")
	if runtime.GOOS == "linux" {
		child.Stdout = os.Stdout
		if err := child.Start(); err != nil {
			panic(err)
		}
	}
	fmt.Println(dir)
	time.Sleep(time.Hour)
}

// start returns a command's first line, and a function that waits until no process holds its output open.
func start(t *testing.T, cmd *exec.Cmd) (firstLine string, awaitAllEnded func()) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close() })
	cmd.Stdout = writer
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	writer.Close()
	reader.SetReadDeadline(time.Now().Add(30 * time.Second))
	firstLine, _ = bufio.NewReader(reader).ReadString('\n')
	return strings.TrimSpace(firstLine), func() {
		t.Helper()
		if _, err := io.ReadAll(reader); err != nil {
			t.Errorf("a process survives: %v", err)
		}
	}
}

func TestCancellingKillsAStoppedGroup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd := Command(ctx, "sh", "-c", "sleep 600 & echo ready; wait")
	_, awaitAllEnded := start(t, cmd)
	if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGSTOP); err != nil {
		t.Error(err)
	}
	cancel()
	cmd.Wait()
	awaitAllEnded()
}

func TestKillSurvivors(t *testing.T) {
	cmd := Command(t.Context(), "sh", "-c", "sleep 600 & echo ready")
	_, awaitAllEnded := start(t, cmd)
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	KillSurvivors(cmd)
	awaitAllEnded()
}

func TestNothingOutlivesAKilledProcess(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		victim := Command(t.Context(), os.Args[0])
		victim.Env = append(os.Environ(), victimVariable+"=1")
		dir, awaitAllEnded := start(t, victim)
		if err := os.WriteFile(filepath.Join(dir, "file"), nil, 0o666); err != nil {
			t.Fatal(err)
		}
		syscall.Kill(-victim.Process.Pid, signal)
		victim.Wait()
		awaitAllEnded()
		for patience := time.Now().Add(30 * time.Second); exists(dir); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(patience) {
				t.Fatalf("%v left %s behind", signal, dir)
			}
		}
	}
}

func TestScratchLastsUntilRemoved(t *testing.T) {
	dir, remove, err := Scratch("a b'$c")
	if err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	if err := os.WriteFile(filepath.Join(dir, "file"), nil, 0o444); err != nil {
		t.Error(err)
	}
	remove()
	remove()
	if exists(dir) {
		t.Errorf("%s is still there", dir)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestADescendantInItsOwnSessionIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows another process's environment")
	}
	cmd := Shell(t.Context(), "setsid sh -c 'echo started; read -r _' <&3 &")
	input, keptOpen, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer keptOpen.Close()
	cmd.Env, cmd.ExtraFiles = os.Environ(), []*os.File{input}
	kill := MarkDescendants(cmd)
	_, awaitAllEnded := start(t, cmd)
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	kill()
	awaitAllEnded()
}

func TestOnWindowsABackslashIsPartOfAPath(t *testing.T) {
	const line = `-pgo=C:\pgo\cpu "-overlay=C:\My Files\" -gcflags='-N -l'`
	if got, err := splitWords(line, true); err != nil || strings.Join(got, "|") != `-pgo=C:\pgo\cpu|-overlay=C:\My Files\|-gcflags=-N -l` {
		t.Errorf("%q, %v", got, err)
	}
	if got, err := splitWords(`a\ b`, false); err != nil || len(got) != 1 || got[0] != "a b" {
		t.Errorf("%q, %v", got, err)
	}
}
