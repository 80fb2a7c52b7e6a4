package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/process"
)

// localVariables tie git to one repository, and a hook inherits them. They are those of
// git rev-parse --local-env-vars, except the two that carry git -c settings. Git too passes
// those on to other repositories, and CI gives credentials and safe.directory in them.
var localVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NO_REPLACE_OBJECTS",
	"GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// Environ is [os.Environ] without the variables that would lead git from a copy to the user's repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(localVariables, name)
	})
}

// environment is the environment of this package's own git commands.
func (r *Repository) environment() []string {
	environment := append(Environ(),
		"GIT_OPTIONAL_LOCKS=0", // or git status refreshes the index
		"GIT_NO_LAZY_FETCH=1",  // or a partial clone fetches into .git
		"GIT_ALLOW_PROTOCOL=",  // the same, for git before 2.45
		"GIT_LITERAL_PATHSPECS=1",
		"GIT_DEFAULT_REF_FORMAT=files", // a copy's refs are written as a file
	)
	if r.gitDir != "" {
		environment = append(environment, "GIT_DIR="+r.gitDir, "GIT_WORK_TREE="+r.Root)
	}
	if r.indexFile != "" {
		environment = append(environment, "GIT_INDEX_FILE="+r.indexFile)
	}
	return environment
}

// settings turn off what would write into .git. An index of our own is one whole file, which git may refresh.
func (r *Repository) settings() []string {
	settings := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	// Git LFS stores each file that it cleans, and downloads each that it smudges.
	if r.lfsStorage != "" {
		settings = append(settings, "-c", "lfs.storage="+r.lfsStorage)
	} else {
		settings = append(settings, "-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.clean=", "-c", "filter.lfs.required=false")
	}
	if r.indexFile != "" {
		settings = append(settings, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false", "-c", "diff.autoRefreshIndex=true")
	}
	return settings
}

func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	return r.gitWithInput(ctx, nil, args...)
}

// gitWithInput ends each record of the input with a zero byte.
func (r *Repository) gitWithInput(ctx context.Context, records []string, args ...string) (string, error) {
	return r.pipe(ctx, strings.Join(append(slices.Clip(records), ""), "\x00"), args...)
}

func (r *Repository) pipe(ctx context.Context, input string, args ...string) (string, error) {
	cmd := process.Command(ctx, "git", append(r.settings(), args...)...)
	cmd.Dir = r.Root
	cmd.Env = r.environment()
	cmd.Stdin = strings.NewReader(input)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil && stderr.Len() > 0:
		return "", errors.New("git: " + strings.TrimSpace(stderr.String()))
	}
	return string(output), err
}

// records runs a git command that takes -z, and splits its output.
func (r *Repository) records(ctx context.Context, command string, args ...string) ([]string, error) {
	output, err := r.git(ctx, append([]string{command, "-z"}, args...)...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

func (r *Repository) isShallow(ctx context.Context) bool {
	answer, _ := r.git(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true\n"
}

const shallowAdvice = "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"

// explainShallow adds the cure to an error that a shallow clone may have caused.
func (r *Repository) explainShallow(ctx context.Context, err error) error {
	if r.isShallow(ctx) {
		return fmt.Errorf("%w; %s", err, shallowAdvice)
	}
	return err
}

// explainPartial adds the cure to an error in reading objects, if a partial clone may lack them.
func (r *Repository) explainPartial(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	promisors, _ := r.records(ctx, "config", "--name-only", "--get-regexp", `^remote\..*\.promisor$`)
	if len(promisors) == 0 {
		return err
	}
	remote := strings.TrimSuffix(strings.TrimPrefix(promisors[0], "remote."), ".promisor")
	return fmt.Errorf("this is a partial clone, and the lab does not fetch into it: run `git fetch --refetch --no-filter %s`, or clone without a filter\n%w", remote, err)
}
