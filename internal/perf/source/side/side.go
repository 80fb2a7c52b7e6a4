// Package side sets up one side of a comparison: a revision, with an environment,
// build flags and a command that prepares it, opened as packages that have benchmarks.
package side

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/process"
)

// A Spec says what a side is.
type Spec struct {
	// Repository is nil for the user's own files, used in place.
	Repository *checkout.Repository
	Revision   checkout.Revision
	gotest.Options
	Scope
	// Tests, if not nil, replaces some of the revision's test files and testdata.
	Tests *Tests
}

// A Side is ready to be built and run. It does not change once it is open, and it must be closed.
type Side struct {
	Spec
	Tree *checkout.Tree
	// Modules are those that the scope reaches.
	Modules []*compiled.Module
	// Packages are those that may have benchmarks.
	Packages []*gotest.Package
	// Missing says, for each pattern that names no package, why not.
	Missing map[string]string
	// Broken is what failed in opening the side: its Prepare command, or modules that cannot be loaded.
	Broken []results.Failure
	// Notes are to be stored with the side's results.
	Notes []results.Note
	// IgnoredSources are the inputs of the build that git ignores, and that so are of no revision.
	IgnoredSources []string
	// Digests has a digest of each file of the Tree.
	Digests func() (checkout.Digests, error)

	builders        []*gotest.Builder
	store           *gotest.Store
	folder          string
	removeTemporary func()
}

// PrepareFailure stands for the package in the failure of a Prepare command.
const PrepareFailure = "-prepare"

// Open sets a side up below a new folder. What fails in the side's own code is Broken, and is no error.
func Open(ctx context.Context, spec Spec, folder string) (*Side, error) {
	temporary, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	s := &Side{Spec: spec, folder: folder, removeTemporary: remove}
	if s.store, err = gotest.NewStore(filepath.Join(folder, "bin"), temporary); err == nil {
		err = s.open(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close frees the side's disk.
func (s *Side) Close() error {
	s.removeTemporary()
	return os.RemoveAll(s.folder)
}

func (s *Side) open(ctx context.Context) (err error) {
	if s.Tree, err = s.copy(ctx); err != nil {
		return err
	}
	s.Digests = sync.OnceValues(s.Tree.Digests)
	for _, submodule := range s.Tree.EmptySubmodules {
		s.note(results.LeftOut, "the submodule %s is not checked out, so nothing in it was measured", submodule)
	}
	if err := s.prepare(ctx); err != nil {
		return addBuildFailure(&s.Broken, PrepareFailure, err)
	}
	if s.Tests != nil {
		if err := s.takeTests(ctx); err != nil {
			return err
		}
	}
	if err := s.find(ctx); err != nil {
		return err
	}
	if len(s.builders) > 0 {
		s.note(results.Built, "%s", s.describeBuild(s.builders[0]))
	}
	return s.defeatStaleIncludes()
}

func (s *Side) copy(ctx context.Context) (*checkout.Tree, error) {
	if s.Repository != nil {
		return s.Repository.Copy(ctx, s.Revision, s.folder)
	}
	here, err := os.Getwd()
	if err != nil || s.Prepare == "" {
		return checkout.InPlace(here), err
	}
	// The command must not change the user's files.
	repository, err := checkout.Find(ctx, here)
	if err != nil {
		return nil, fmt.Errorf("-prepare runs in a copy: %w", err)
	}
	return repository.Copy(ctx, checkout.Revision{}, s.folder)
}

func (s *Side) prepare(ctx context.Context) error {
	if s.Prepare == "" {
		return nil
	}
	cmd := process.Shell(ctx, s.Prepare)
	cmd.Dir = s.Tree.Root
	cmd.Env = slices.Concat(checkout.Environ(), []string{"PWD=" + cmd.Dir}, s.options().Env)
	output, err := cmd.CombinedOutput()
	process.KillSurvivors(cmd)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		last := lastLines(gotest.NewRedactor(s.Options).Redact(string(output)))
		return cmp.Or(gotest.MachineFault(last), error(&gotest.BuildError{Output: fmt.Sprintf("-prepare: %v\n%s", err, last)}))
	}
	return nil
}

// options points a GOWORK of the user's at the copy.
func (s *Side) options() gotest.Options {
	options := s.Options
	if workspace := os.Getenv("GOWORK"); filepath.IsAbs(workspace) {
		options.Env = slices.Concat([]string{"GOWORK=" + s.Tree.Translate(workspace)}, options.Env)
	}
	return options
}

func (s *Side) describeBuild(b *gotest.Builder) string {
	parts := []string{b.GoVersion}
	environment := slices.Clone(b.GoEnv)
	for _, key := range []string{"GOGC", "GOMEMLIMIT", "GODEBUG"} {
		if value := os.Getenv(key); value != "" {
			environment = append(environment, key+"="+value)
		}
	}
	environment = slices.DeleteFunc(environment, func(setting string) bool { return slices.Contains(s.Env, setting) })
	add := func(label string, words ...string) {
		if strings.Join(words, "") != "" {
			parts = append(parts, label+" "+shellquote.Join(words...))
		}
	}
	add("flags", gotest.ShownFlags(s.Flags)...)
	add("environment", gotest.Shown(append(environment, s.Env...))...)
	add("test flags", b.RedactFlags(s.TestFlags)...)
	add("prepared by", b.Redact(s.Prepare))
	return strings.Join(parts, ", ")
}

func (s *Side) note(kind results.NoteKind, format string, args ...any) {
	s.Notes = append(s.Notes, results.Note{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

// maxErrorLines is enough to show what is wrong, and short enough for one line of a report.
const maxErrorLines = 5

func lastLines(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-maxErrorLines+1):], "\n")
}

// addBuildFailure records a package's failed build. It returns any other error.
func addBuildFailure(failures *[]results.Failure, pkg string, err error) error {
	failure, failed := errors.AsType[*gotest.BuildError](err)
	if !failed {
		return err
	}
	lines := slices.DeleteFunc(strings.Split(failure.Output, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "FAIL")
	})
	reason := "[build failed] " + strings.Join(lines[:min(len(lines), maxErrorLines)], "\n")
	*failures = append(*failures, results.Failure{Package: pkg, Reason: reason})
	return nil
}

// Package returns the side's package with an import path, or nil.
func (s *Side) Package(importPath string) *gotest.Package {
	if i := slices.IndexFunc(s.Packages, func(p *gotest.Package) bool { return p.ImportPath == importPath }); i >= 0 {
		return s.Packages[i]
	}
	return nil
}

// Folder returns the one that the side was opened in.
func (s *Side) Folder() string { return s.folder }

// Path returns where the side has a file, named by its slash path from the root.
func (s *Side) Path(file string) string { return filepath.Join(s.Tree.Root, filepath.FromSlash(file)) }

// Relative returns the slash path from the root of one of the side's own files or folders.
func (s *Side) Relative(absolute string) string {
	path, _ := s.Tree.Relative(absolute)
	return path
}
