//go:build unix

package cmd_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// interruptAt runs a command until a line of its standard error has the text,
// passes that line to meanwhile, presses Ctrl-C, and requires exit code 130.
func interruptAt(t *testing.T, text string, meanwhile func(line string), words ...string) {
	cmd := exec.Command(words[0], words[1:]...)
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for lines, sent := bufio.NewScanner(stderr), false; lines.Scan(); {
		if !sent && strings.Contains(lines.Text(), text) {
			meanwhile(lines.Text())
			sent = cmd.Process.Signal(os.Interrupt) == nil
		}
	}
	if code := exitCode(cmd.Wait()); code != 130 {
		t.Fatalf("%q: exit code %d", words, code)
	}
}

func TestCtrlCKeepsTheWork(t *testing.T) {
	dir := t.TempDir()
	interruptAt(t, "round 3 ", func(string) {}, "lab", "bench", "labels", "-filter", "/n:100", "-rounds", "9999", "-out", dir)
	if report := run(t, dir, "lab", "report", "-format", "json", "bench.txt"); !strings.Contains(report, `"paired": true`) {
		t.Errorf("the finished rounds were not kept:\n%s", report)
	}
	interruptAt(t, "capturing", func(string) {}, "profile", "jelly", "-time", "1h", "-out", dir)
	run(t, dir, "profile", "flame", "-format", "folded", "cpu.pprof")
}

func TestHTTPServesOnLoopback(t *testing.T) {
	interruptAt(t, "serving", func(line string) {
		address := strings.Fields(line)[1]
		if !strings.HasPrefix(address, "http://127.0.0.1:") {
			t.Errorf("serving at %s", address)
			return
		}
		response, err := http.Get(address)
		if err != nil {
			t.Error(err)
			return
		}
		defer response.Body.Close()
		if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "stackViewer(") {
			t.Errorf("no flame graph in %.200s", page)
		}
	}, "profile", "labels", "-time", "50ms", "-http", ":0", "-out", t.TempDir())
}

func TestClosedPipeIsQuiet(t *testing.T) {
	reader, writer, _ := os.Pipe()
	defer writer.Close()
	reader.Close()
	var stderr strings.Builder
	cmd := exec.Command("solve", "jelly", "../algos/jelly/testdata/sample.in")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	err := cmd.Run()
	if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE || stderr.Len() > 0 {
		t.Errorf("%v, %q", err, &stderr)
	}
}

func TestStressEndsAStuckProgramsChildren(t *testing.T) {
	// The child holds a pipe open for as long as it lives.
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "held"), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("lab", "stress", "jelly", "-timeout", "500ms", "-exec", "sh -c 'sleep 3600 >held & wait'")
	cmd.Dir = dir
	var stdout strings.Builder
	cmd.Stdout = &stdout
	if cmd.Start() != nil {
		t.Fatal("cannot start lab")
	}
	if _, err := os.ReadFile(filepath.Join(dir, "held")); err != nil {
		t.Error(err)
	}
	if code := exitCode(cmd.Wait()); code != 1 || !strings.Contains(stdout.String(), "time-out") {
		t.Errorf("exit code %d, %s", code, &stdout)
	}
}
