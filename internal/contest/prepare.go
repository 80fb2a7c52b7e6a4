package contest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

// Prepare turns the text of an -exec flag into a program. The text is a command or
// a source file, with any arguments, and is split into words as a shell would.
//
// A source file is built in a new folder under scratch, and the commands that build
// and run it are written to log. Java is told the limits, as it ignores the system's;
// they may be zero. The executable's main must call [process.ServeStopwatch].
func Prepare(ctx context.Context, text, scratch string, limits process.Limits, log io.Writer) (process.Program, error) {
	solver, err := NewSolver(ctx, text, scratch, limits, false, log)
	return solver.Program, err
}

// NewSolver is [Prepare] for a [Test]. With sanitize, the text must name a C or C++
// source, which is built with the address and undefined-behaviour sanitizers.
func NewSolver(ctx context.Context, text, scratch string, limits process.Limits, sanitize bool, log io.Writer) (Solver, error) {
	words, err := split(text)
	if err != nil {
		return Solver{}, err
	}
	lang, isSource := languages[filepath.Ext(words[0])]
	isSource = isSource && !namesInterpreter(words[0])
	if sanitize && !(isSource && lang.hasSanitizers) {
		return Solver{}, fmt.Errorf("%w: -sanitize builds a C or C++ source file, and %s is not one", problem.ErrArgument, words[0])
	}
	if !isSource {
		words[0], err = findExecutable(words[0])
		return Solver{Name: text, Program: words}, err
	}
	s := source{path: words[0], limits: limits, language: lang, sanitize: sanitize}
	if s.dir, err = os.MkdirTemp(scratch, "build"); err != nil {
		return Solver{}, err
	}
	program, err := s.build(ctx, log)
	if err != nil {
		return Solver{}, err
	}
	program = append(program, words[1:]...)
	fmt.Fprintln(log, "run:", shellquote.Join(program...))
	program[0], err = findTool(program[0], lang)
	return Solver{Name: text, Program: program, source: s}, err
}

// split leaves a source file's name whole, whatever spaces or quotes it has.
func split(text string) ([]string, error) {
	if _, isSource := languages[filepath.Ext(text)]; isSource && isFile(text) {
		return []string{text}, nil
	}
	words, err := process.SplitWords(text)
	if err == nil && len(words) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: the command %q: %w", problem.ErrArgument, text, err)
	}
	return words, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// namesInterpreter reports whether a command is an executable script that starts with "#!".
func namesInterpreter(command string) bool {
	path, err := exec.LookPath(command)
	if err != nil {
		return false
	}
	text, _ := os.ReadFile(path)
	return bytes.HasPrefix(text, []byte("#!"))
}

func findExecutable(command string) (string, error) {
	path, err := exec.LookPath(command)
	if err == nil || !isFile(command) {
		return path, err
	}
	if _, hereErr := exec.LookPath("./" + command); hereErr == nil {
		return "", fmt.Errorf("%s is not on PATH; for the file in this folder, write ./%[1]s", command)
	}
	endings := strings.Join(slices.Sorted(maps.Keys(languages)), " ")
	return "", fmt.Errorf("%s is not executable, nor a source file that lab can build (%s); give the command that runs it", command, endings)
}

func findTool(tool string, lang language) (string, error) {
	path, err := exec.LookPath(tool)
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s needs %s, which is not on PATH; install it, or give -exec a command of your own", lang.name, tool)
	}
	return path, err
}

// build reads and compiles the source, and returns the command that runs it.
func (s *source) build(ctx context.Context, log io.Writer) (process.Program, error) {
	var err error
	s.text, err = os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the source file %s does not exist", s.path)
	} else if err != nil {
		return nil, err
	}
	if strings.HasPrefix(s.path, "-") { // or a compiler would take it for a flag
		s.path = "./" + s.path
	}
	steps, err := s.language.recipe(*s)
	if err != nil {
		return nil, err
	}
	compiler, err := findTool(steps.compile[0], s.language)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(log, "build:", shellquote.Join(steps.compile...))
	// The stopwatch ends a compiler's children too, and TMPDIR keeps their files in the scratch folder.
	watch, err := process.StartStopwatch(ctx)
	if err != nil {
		return nil, err
	}
	defer watch.Close()
	result, err := watch.Run(process.Job{Program: append(process.Program{compiler}, steps.compile[1:]...), Env: []string{"TMPDIR=" + s.dir}})
	if err != nil {
		return nil, err
	}
	if result.Failure != nil {
		const firstLines, lastLines = 30, 3
		messages := slices.Concat(result.Output, result.Errors)
		if steps.copyPath != "" {
			messages = bytes.ReplaceAll(messages, []byte(steps.copyPath), []byte(s.path))
		}
		return nil, fmt.Errorf("%s does not compile:\n%s", s.path, strings.Join(process.Excerpt(messages, firstLines, lastLines), "\n"))
	}
	return steps.run, nil
}
