package bench

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
)

const module = "github.com/algolab/algolab"

// Package is the value of the pkg key in results.
const Package = module + "/bench"

// Header returns the lines of a result file that describe the build and the
// seed. They follow goos, goarch, pkg and cpu, which go test prints itself.
func Header(seed uint64) string {
	settings, version := map[string]string{}, ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			settings[setting.Key] = setting.Value
		}
		version = strings.TrimPrefix(info.Main.Version, "(devel)")
	}
	commit := describe(settings["vcs.revision"], settings["vcs.modified"] == "true")
	commit = cmp.Or(commit, version)
	if commit == "" {
		commit = cmp.Or(commitFromGit(), "unknown")
	}
	return fmt.Sprintf("go: %s\ncommit: %s\ntags: %s\npgo: %s\nseed: %d\nUnit steps/op assume=exact\n",
		runtime.Version(), commit, cmp.Or(settings["-tags"], "none"), filepath.Base(cmp.Or(settings["-pgo"], "off")), seed)
}

func describe(revision string, modified bool) string {
	revision = fmt.Sprintf("%.12s", revision)
	if modified && revision != "" {
		return revision + "-modified"
	}
	return revision
}

// commitFromGit serves go run and go test, which stamp no revision. It ignores
// any repository but this project's.
func commitFromGit() string {
	git := func(args ...string) string {
		out, _ := exec.Command("git", append([]string{"--no-optional-locks"}, args...)...).Output()
		return strings.TrimSpace(string(out))
	}
	if !strings.HasPrefix(git("show", "HEAD:go.mod"), "module "+module+"\n") {
		return ""
	}
	return describe(git("rev-parse", "HEAD"), git("status", "--porcelain", "--untracked-files=no") != "")
}
