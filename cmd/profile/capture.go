package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v3"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/capture"
	"github.com/algolab/algolab/internal/cli/cmdline"
	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/cli/outdir"
	"github.com/algolab/algolab/internal/perf/flame"
	"github.com/algolab/algolab/internal/perf/units"
)

const liveHeapPage = "mem-live.html"

// A session is one run of the command.
type session struct {
	target
	modes    []capture.Mode
	duration time.Duration
	dir      outdir.Dir
	shown    []flame.Graph // for each mode but trace, its diff or else its profile
}

func captureProfiles(ctx context.Context, c *cli.Command) error {
	s, err := newSession(c)
	if err != nil {
		return err
	}
	var listener net.Listener
	if c.IsSet("http") {
		if listener, err = listen(c.String("http")); err != nil {
			return err
		}
		defer listener.Close()
	}
	if s.dir, err = outdir.Prepare(c.String("out"), "profile", s.files()...); err != nil {
		return err
	}
	cases, err := s.cases(c)
	if err != nil {
		if !c.IsSet("out") {
			os.Remove(string(s.dir))
		}
		return err
	}
	ctx = cmdline.Interruptible(ctx)
	for _, mode := range s.modes {
		if err := s.captureMode(ctx, mode, cases); err != nil {
			return err
		}
	}
	if listener != nil {
		return serve(ctx, listener, s.shown[0])
	}
	return nil
}

func newSession(c *cli.Command) (*session, error) {
	args, err := cmdline.Arguments(c, 1, 1)
	if err != nil {
		return nil, err
	}
	s := &session{modes: capture.Modes(), duration: c.Duration("time")}
	if s.target, err = chooseTarget(c, args[0]); err != nil {
		return nil, err
	}
	const all = "all"
	mode, err := problem.Find("mode", c.String("mode"), append(s.modes, capture.Mode{Name: all}), func(m capture.Mode) string { return m.Name })
	switch {
	case err != nil:
		return nil, err
	case s.duration <= 0:
		return nil, command.Usagef("-time must be positive")
	case mode.Name == capture.Trace.Name && (c.IsSet("diff") || c.IsSet("http")):
		return nil, command.Usagef("a trace has no flame graph for -diff or -http; go tool trace opens it")
	case mode.Name != all:
		s.modes = []capture.Mode{mode}
	}
	return s, nil
}

// filesOf returns the names of a mode's files, or "" for those that it does not have.
func (s *session) filesOf(mode capture.Mode) (page, base, diff string) {
	if mode.Name == capture.Trace.Name {
		return "", "", ""
	}
	if page = mode.Name + ".html"; len(s.implementations) == 1 {
		return page, "", ""
	}
	if diff = "diff.html"; mode.Name != s.modes[0].Name {
		diff = "diff." + page
	}
	return page, mode.Name + "." + s.implementations[1] + ".pprof", diff
}

func (s *session) files() (files []string) {
	for _, mode := range s.modes {
		page, base, diff := s.filesOf(mode)
		if files = append(files, mode.File, page, base, diff); mode.Name == capture.Memory.Name {
			files = append(files, liveHeapPage)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

func (s *session) captureMode(ctx context.Context, mode capture.Mode, cases []*bench.Case) error {
	page, baseFile, diffPage := s.filesOf(mode)
	p, err := s.captureCase(ctx, mode, cases[0], mode.File)
	if err != nil || page == "" {
		return err
	}
	graph := flame.Of(p)
	if err := s.savePage(graph, page); err != nil {
		return err
	}
	if live, err := p.Measuring("inuse_space"); err == nil {
		live.Operations = 0 // what is live at the end does not add up over operations
		if err := s.savePage(flame.Of(live), liveHeapPage); err != nil {
			return err
		}
	}
	if baseFile != "" && ctx.Err() == nil {
		base, err := s.captureCase(ctx, mode, cases[1], baseFile)
		if err != nil {
			return err
		}
		if graph, err = flame.Diff(p, base); err != nil {
			return err
		}
		fmt.Print(graph.Text())
		if err := s.savePage(graph, diffPage); err != nil {
			return err
		}
	}
	s.shown = append(s.shown, graph)
	_, err = fmt.Println()
	return cmp.Or(ctx.Err(), err)
}

// captureCase saves and summarises one capture, even one that Ctrl-C cut short.
func (s *session) captureCase(ctx context.Context, mode capture.Mode, c *bench.Case, file string) (flame.Profile, error) {
	fmt.Fprintf(os.Stderr, "capturing %s of %s for %v\n", mode.Name, c.Name, s.duration)
	result, interrupted := capture.Run(ctx, c, mode, s.duration)
	if result == nil {
		return flame.Profile{}, interrupted
	}
	if err := s.dir.Write(file, result.Contents); err != nil {
		return flame.Profile{}, err
	}
	if result.Operations > 0 {
		fmt.Printf("%s: %s/op over %d operations, while profiled\n", c.Name, units.Seconds(result.Elapsed.Seconds()/float64(result.Operations)), result.Operations)
	}
	path := shellquote.Join(s.dir.Path(file))
	if mode.Name == capture.Trace.Name {
		fmt.Printf("open it with: go tool trace %s\n", path)
		return flame.Profile{}, interrupted
	}
	p, err := flame.Parse(result.Contents, file)
	if err != nil {
		return p, err
	}
	if p.Empty() {
		fmt.Printf("the %s profile has no samples: %s\n", mode.Name, mode.WhyEmpty)
	} else {
		fmt.Print(flame.Of(p).Text())
	}
	fmt.Printf("explore it with: go tool pprof -http=localhost: %s\n", path)
	return p, nil
}

func (s *session) savePage(graph flame.Graph, file string) error {
	page, err := graph.Page()
	if err != nil {
		return err
	}
	if err := s.dir.Write(file, page); err != nil {
		return err
	}
	_, err = fmt.Println("flame graph:", s.dir.Path(file))
	return err
}
