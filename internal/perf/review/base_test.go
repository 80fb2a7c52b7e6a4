//go:build unix

package review

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/source/checkout"
)

// history has the commits first, second and third on main, and branch on topic, which forks from second.
const history = `git() { command git -c user.name=test -c user.email=test@example.com "$@"; }
	commit() { echo "$1" > file; git add .; git commit -qm "$1"; git tag "$1"; }
	git init -q -b main; commit first; commit second; git checkout -qb topic; commit branch; git checkout -q main; commit third
	`

func TestTheOldSide(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs git hundreds of times")
	}
	const zeros = "0000000000000000000000000000000000000000"
	for name, test := range map[string]struct{ script, env, event, want string }{
		"a branch":               {script: "git checkout -q topic", want: "second, judged by third"},
		"the base itself":        {want: "second, judged by second"},
		"an untracked report":    {script: "touch coverage.out", want: "second"},
		"an untracked Go file":   {script: "touch new.go", want: "third"},
		"an edit":                {script: "echo more >> file", want: "third"},
		"a push":                 {event: `{"before": "first"}`, want: "first"},
		"a first push":           {event: `{"before": "` + zeros + `"}`, want: "second"},
		"a push to GitLab":       {env: "CI_COMMIT_BEFORE_SHA=first", want: "first"},
		"a push that is unknown": {env: "CI_COMMIT_BEFORE_SHA=gone", want: "unknown revision"},
		"a merge queue":          {event: `{"merge_group": {"base_sha": "first"}}`, want: "first"},
		"a merge request": {
			script: "git update-ref refs/remotes/origin/main first; git checkout -q topic",
			env:    "CI_MERGE_REQUEST_IID=1 CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_DIFF_BASE_SHA=second", want: "second",
		},
		"a pull request":              {script: "git checkout -q topic", env: "GITHUB_EVENT_NAME=pull_request GITHUB_BASE_REF=main", want: "second"},
		"one that is not checked out": {env: "GITHUB_EVENT_NAME=pull_request_target GITHUB_BASE_REF=main", want: "has not checked it out"},
		"the same, against another base": {
			script: "git branch release first", env: "GITHUB_EVENT_NAME=pull_request_target GITHUB_BASE_REF=release",
			event: `{"pull_request": {"head": {"sha": "branch"}}}`, want: "has not checked it out",
		},
	} {
		t.Run(name, func(t *testing.T) {
			repository := &checkout.Repository{Root: t.TempDir()}
			script := exec.Command("sh", "-ec", history+test.script)
			script.Dir, script.Env = repository.Root, checkout.Environ()
			if output, err := script.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			setJob(t, test.env, test.event)
			r := new(Review)
			r.Sides.Old.Repository, r.Sides.New.Repository = repository, repository
			_, base, err := r.Resolve(t.Context(), "", "")
			got := fmt.Sprintf("%s, judged by %s", r.Sides.Old.Revision.Subject, base.Subject)
			if err != nil && !strings.Contains(err.Error(), test.want) || err == nil && !strings.HasPrefix(got, test.want) {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}

// setJob replaces the variables of any CI service that runs the test.
func setJob(t *testing.T, env, event string) {
	for _, setting := range os.Environ() {
		if key, _, _ := strings.Cut(setting, "="); strings.HasPrefix(key, "GITHUB_") || strings.HasPrefix(key, "CI_") {
			t.Setenv(key, "")
		}
	}
	for setting := range strings.FieldsSeq(env) {
		key, value, _ := strings.Cut(setting, "=")
		t.Setenv(key, value)
	}
	if event != "" {
		t.Setenv("GITHUB_EVENT_PATH", filepath.Join(t.TempDir(), "event.json"))
		if err := os.WriteFile(os.Getenv("GITHUB_EVENT_PATH"), []byte(event), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
