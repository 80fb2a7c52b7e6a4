// Package compiledtest makes modules for tests.
package compiledtest

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// Module writes files, named by slash paths, into a temporary folder. Its go commands get env as well, and stay offline.
func Module(t testing.TB, files map[string]string, env ...string) *compiled.Module {
	t.Helper()
	root := t.TempDir()
	Write(t, root, files)
	run := func(ctx context.Context, verb []string, args ...string) ([]byte, []byte, error) {
		command := exec.CommandContext(ctx, "go", slices.Concat(verb, args)...)
		command.Dir = root
		command.Env = slices.Concat(command.Environ(), []string{"GOPROXY=off", "GOFLAGS=", "GOWORK="}, env)
		var stderr bytes.Buffer
		command.Stderr = &stderr
		stdout, err := command.Output()
		if err != nil {
			err = errors.New(stderr.String())
		}
		return stdout, stderr.Bytes(), err
	}
	return &compiled.Module{Go: run, Root: root, Dir: root, GoVersion: runtime.Version()}
}

// Write adds or replaces files under root.
func Write(t testing.TB, root string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(root, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
