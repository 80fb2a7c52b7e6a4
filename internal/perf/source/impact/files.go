package impact

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// Every path in this file is a slash path from the repository's root.

// IsSource reports whether a file is the go command's to read.
func IsSource(file string) bool {
	return !IsTestdata(file) && (path.Ext(file) == ".go" || moduleFile.MatchString(file))
}

// IsTestdata reports whether a file lies in a folder named testdata.
func IsTestdata(file string) bool { return strings.Contains("/"+file+"/", "/testdata/") }

// IsProse reports whether a file is meant for people, or is a hidden one of some tool, such as a CI service.
func IsProse(file string) bool { return !IsTestdata(file) && prose.MatchString(file) }

// IsData reports whether a file may well be there for a program to read.
func IsData(file string) bool { return !IsSource(file) && !IsProse(file) }

var (
	moduleFile = regexp.MustCompile(`(^|/)(go\.(mod|sum|work|work\.sum)|vendor/modules\.txt)$`)
	prose      = regexp.MustCompile(`\.(md|markdown|rst|adoc)$|(^|/)(\.|(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CODEOWNERS)(\.txt)?$)`)
)

// FileAccess is how a test binary can come by a file as it runs.
type FileAccess struct {
	// Dir is its package's folder.
	Dir string
	// Opens is true if its own code, or a dependency's, can open a file or start a program.
	Opens bool
	// Untraced is true if it can do so behind the back of package os, as through C or package syscall.
	Untraced bool
}

// opensNothing are standard packages that import os or syscall, but open no file that their caller names.
var opensNothing = strings.Fields("context flag fmt log log/slog runtime/debug runtime/pprof testing time")

// FileAccessOf looks at what the packages of a test binary import.
func FileAccessOf(graph compiled.Graph, tested, dir string) FileAccess {
	access := FileAccess{Dir: dir}
	opens := map[string]bool{}
	for _, p := range graph.InTest(tested) {
		importsAnOpener := slices.ContainsFunc(p.Imports, func(id string) bool { return opens[id] })
		if p.Standard {
			opens[p.ID] = p.Path == "syscall" || importsAnOpener && !slices.Contains(opensNothing, p.Path)
			continue
		}
		importsSyscall := slices.ContainsFunc(p.Imports, func(id string) bool { return strings.HasPrefix(id+" ", "syscall ") })
		access.Untraced = access.Untraced || importsSyscall || len(p.CgoFiles) > 0
		access.Opens = access.Opens || importsAnOpener || access.Untraced
	}
	return access
}

// A Trace is what one short run of a package's benchmarks did. A longer run may do more.
type Trace struct {
	// Paths are the files and folders that were opened or looked for.
	Paths []string
	// Program is the name of one that was started, or "".
	Program string
}

// WhyItReads says how the binary may come to read a file that changed, or returns "" if there is evidence that it does not.
// The evidence that it does is the most direct reason, and comes first.
func (a FileAccess) WhyItReads(file string, trace Trace) string {
	folder := path.Dir(file)
	// A longer run may go on to the next file of a series.
	isSibling := func(read string) bool {
		return path.Dir(read) == folder && (IsData(file) || path.Ext(read) == path.Ext(file))
	}
	switch {
	case !a.Opens:
	case slices.Contains(trace.Paths, file):
		return fmt.Sprintf("its package reads %s, which changed", file)
	case slices.Contains(trace.Paths, folder) || slices.ContainsFunc(trace.Paths, isSibling):
		return fmt.Sprintf("its package reads from the folder of %s, which changed", file)
	case IsData(file) && (a.Dir == "." || strings.HasPrefix(file, a.Dir+"/")):
		return fmt.Sprintf("%s changed, and its package can read the files in and below its folder", file)
	case IsData(file) && a.Untraced:
		return fmt.Sprintf("%s changed, and what its package reads through C or system calls cannot be seen", file)
	}
	return ""
}
