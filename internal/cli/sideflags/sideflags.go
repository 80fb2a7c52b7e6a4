// Package sideflags has the flags that say how a package is built and run, for every command that takes a package.
package sideflags

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/process"
)

// Flags returns those that hold for every side.
func Flags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "skip", Local: true, Usage: "skip the benchmarks that match `REGEXP`, as in go test"},
		&cli.StringFlag{Name: "build", Local: true, Usage: "give the go command these build `FLAGS`"},
		&cli.StringFlag{Name: "tags", Local: true, Usage: "build with this `LIST` of tags"},
		&cli.StringSliceFlag{Name: "env", Local: true, Usage: "set `KEY=VALUE` for the build and the run"},
		&cli.StringFlag{Name: "prepare", Local: true, Usage: "run the shell `COMMAND` at the root of a copy, before the build"},
		&cli.BoolFlag{Name: "short", Local: true, Usage: "tell the benchmarks to be short, as in go test", HideDefault: true},
		&cli.BoolFlag{Name: "test", Local: true, Usage: "first run the tests of the packages that are measured", HideDefault: true},
		&cli.BoolFlag{Name: "benchmem", Local: true, Usage: "accepted as in go test; allocations are always measured", HideDefault: true},
	}
	for name := range adviceForSwitches {
		flags = append(flags, &cli.BoolFlag{Name: name, Local: true, Hidden: true})
	}
	for name := range adviceForValues {
		flags = append(flags, &cli.StringFlag{Name: name, Local: true, Hidden: true})
	}
	return flags
}

// OwnFlags returns those that hold for the old side or the new alone.
func OwnFlags() (flags []cli.Flag) {
	for _, name := range []string{"old", "new"} {
		flags = append(flags,
			&cli.StringFlag{Name: name + "-build", Usage: "more build `FLAGS` for the " + name + " side"},
			&cli.StringSliceFlag{Name: name + "-env", Usage: "set `KEY=VALUE` for the " + name + " side"})
	}
	return flags
}

// People paste their go test command line. These are its flags that have no meaning here, with what to do instead.
var (
	adviceForValues = map[string]string{
		"count":        "the lab takes samples until the verdict is clear; use -rounds for a fixed number",
		"run":          "the lab runs no tests, so leave it out; use -test to run them first",
		"cpuprofile":   "use lab's -profile, or profile PACKAGE",
		"memprofile":   "use profile PACKAGE -mode mem",
		"blockprofile": "use profile PACKAGE -mode block",
		"mutexprofile": "use profile PACKAGE -mode mutex",
		"trace":        "use profile PACKAGE -mode trace",
		"coverprofile": "use -units stmts/op, or profile PACKAGE -mode count",
		"gcflags":      "use -build '-gcflags=…'",
		"ldflags":      "use -build '-ldflags=…'",
		"mod":          "use -build '-mod=…'",
		"pgo":          "use -build '-pgo=…'",
		"parallel":     "it is for tests; use -cpu to set GOMAXPROCS",
		"shuffle":      "benchmarks run in their own order, so leave it out",
		"p":            "packages are measured one at a time, so leave it out",
		"vet":          "the lab does not vet, so leave it out",
	}
	adviceForSwitches = map[string]string{
		"v":        "the benchmarks' own output is not shown, so leave it out",
		"json":     "use -format json",
		"race":     "use -build -race",
		"trimpath": "use -build -trimpath",
		"cover":    "use -units stmts/op, or profile PACKAGE -mode count",
		"failfast": "every benchmark is tried, so leave it out",
		"args":     "put the test binary's flags after --",
	}
)

// Arguments returns the command's own arguments, and the test binary's flags, which follow "--".
func Arguments(c *cli.Command) (own, testFlags []string) {
	own = c.Args().Slice()
	at := slices.Index(os.Args, "--")
	if at < 0 || at == len(os.Args)-1 || !strings.HasPrefix(os.Args[at+1], "-") {
		return own, nil
	}
	testFlags = os.Args[at+1:]
	return own[:max(0, len(own)-len(testFlags))], testFlags
}

// IsPackage tells a package from the name of a problem.
func IsPackage(argument string) bool { return strings.ContainsAny(argument, `./\`) }

// Selection returns -bench and -skip.
func Selection(c *cli.Command) (gotest.Selection, error) {
	for _, name := range []string{"bench", "skip"} {
		// go test reads a slash as the end of a level, and to a regular expression it is an ordinary character.
		if _, err := regexp.Compile(c.String(name)); err != nil {
			return gotest.Selection{}, command.Usagef("-%s: %w", name, err)
		}
	}
	return gotest.Selection{Bench: c.String("bench"), Skip: c.String("skip")}, nil
}

// Spec returns a side that is the user's own files. If which is "old" or "new", it has that side's own flags too.
func Spec(c *cli.Command, patterns []string, which string) (spec side.Spec, err error) {
	for _, advice := range []map[string]string{adviceForValues, adviceForSwitches} {
		for name, instead := range advice {
			if c.IsSet(name) {
				return spec, command.Usagef("-%s has no meaning here: %s", name, instead)
			}
		}
	}
	spec.Patterns, spec.Prepare = patterns, c.String("prepare")
	if len(patterns) == 0 {
		spec.Patterns = []string{"."}
	}
	_, spec.TestFlags = Arguments(c)
	if c.Bool("short") {
		spec.TestFlags = append([]string{"-test.short"}, spec.TestFlags...)
	}
	if c.IsSet("tags") {
		spec.Flags = []string{"-tags=" + c.String("tags")}
	}
	prefixes := []string{""}
	if which != "" {
		prefixes = append(prefixes, which+"-")
	}
	for _, prefix := range prefixes {
		flags, flagsErr := buildFlags(c, prefix+"build")
		env, envErr := environment(c, prefix+"env")
		if err := errors.Join(flagsErr, envErr); err != nil {
			return spec, err
		}
		spec.Flags, spec.Env = append(spec.Flags, flags...), append(spec.Env, env...)
	}
	return spec, nil
}

// buildFlags splits a flag's value as a shell would.
func buildFlags(c *cli.Command, name string) ([]string, error) {
	words, err := process.SplitWords(c.String(name))
	if err != nil {
		return nil, command.Usagef("-%s: %w", name, err)
	}
	if len(words) > 0 && !strings.HasPrefix(words[0], "-") {
		return nil, command.Usagef("-%s takes flags of go build, such as -tags=purego, not %q", name, c.String(name))
	}
	return words, nil
}

func environment(c *cli.Command, name string) ([]string, error) {
	for _, setting := range c.StringSlice(name) {
		if key, _, found := strings.Cut(setting, "="); !found || key == "" || strings.ContainsAny(key, " \t") {
			return nil, command.Usagef("-%s takes KEY=VALUE, such as GOGC=200, with no space in the KEY", name) // the setting may be a secret
		}
	}
	return c.StringSlice(name), nil
}

// Repeat returns the flags that give another command the same side, and the test binary's flags, which must come last.
// They are published, so the user must fill in its secrets again.
func Repeat(spec side.Spec) (flags, last []string) {
	if len(spec.Flags) > 0 {
		flags = append(flags, "-build", shellquote.Join(gotest.ShownFlags(spec.Flags)...))
	}
	for _, setting := range gotest.Shown(spec.Env) {
		flags = append(flags, "-env", setting)
	}
	redactor := gotest.NewRedactor(spec.Options)
	if spec.Prepare != "" {
		flags = append(flags, "-prepare", redactor.Redact(spec.Prepare))
	}
	if len(spec.TestFlags) > 0 {
		last = append([]string{"--"}, redactor.RedactFlags(spec.TestFlags)...)
	}
	return flags, last
}

// AsUsage makes a revision that git does not know an error of usage.
func AsUsage(err error) error {
	if errors.Is(err, checkout.ErrUnknownRevision) {
		return command.WithCode(command.BadUsage, err)
	}
	return err
}

// NeedCheckout returns an error of usage unless a package is in the module that the command runs in.
func NeedCheckout(ctx context.Context, importPath, whoBuildsWhat string) error {
	list := exec.CommandContext(ctx, "go", "list", "-find", "-f", "{{.Module.Main}}", importPath)
	list.Env = append(os.Environ(), "GOPROXY=off")
	if output, err := list.Output(); err != nil || strings.TrimSpace(string(output)) != "true" {
		return command.Usagef("%s from source, so run it in a checkout of algolab, with go on PATH", whoBuildsWhat)
	}
	return nil
}
