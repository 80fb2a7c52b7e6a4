package flame

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/google/pprof/profile"
)

// withoutTypeArguments makes one function of a generic function's instances:
// "m/p.F[go.shape.[1]struct {}].func1" becomes "m/p.F[…].func1".
func withoutTypeArguments(name string) string {
	var out strings.Builder
	depth, opened := 0, 0
	for i, r := range name {
		switch {
		case r == '[':
			if depth == 0 {
				opened = i
			}
			depth++
		case r == ']' && depth == 1 && i == opened+1: // as in C++'s operator[]
			out.WriteString("[]")
			depth--
		case r == ']' && depth == 1:
			out.WriteString("[…]")
			depth--
		case r == ']' && depth > 1:
			depth--
		case depth == 0:
			out.WriteRune(r)
		}
	}
	if depth > 0 {
		out.WriteString(name[opened:])
	}
	return out.String()
}

// splitFolders splits "example.com/m/p.(*T).F" into "example.com/m/" and "p.(*T).F".
func splitFolders(name string) (folders, rest string) {
	qualifier := name[:strings.IndexAny(name+"(", "([< ")]
	cut := strings.LastIndexByte(qualifier, '/') + 1
	if name[:cut] == "internal/" { // or internal/sync would pass for sync
		return "", name
	}
	return name[:cut], name[cut:]
}

// shortName is a function's name as it is shown.
func shortName(name string) string {
	_, rest := splitFolders(withoutTypeArguments(name))
	return printable(rest)
}

// packageOf returns the import path in a Go function's name, or "" if there is none.
func packageOf(name string) string {
	folders, rest := splitFolders(name)
	last, _, found := strings.Cut(rest, ".")
	if !found {
		return ""
	}
	// The linker escapes a dot in the path's last element.
	return folders + strings.ReplaceAll(strings.TrimSuffix(last, "_test"), "%2e", ".")
}

// A layer says how far a function is from the code that a user can change.
type layer int

const (
	userCode layer = iota
	standardLibrary
	goRuntime
)

// standardFolders tell the standard library from a module that has no dot in its name.
// A page is drawn without a toolchain, so a test keeps the list in step with go list.
var standardFolders = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed
	encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp
	simd slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid vendor weak`)

// layerOf judges by a portable file name, since the runtime names some of its functions for other packages.
func layerOf(file string) layer {
	top, _, _ := strings.Cut(file, "/")
	switch {
	case top == "runtime" || top == "internal":
		return goRuntime
	case slices.Contains(standardFolders, top):
		return standardLibrary
	}
	return userCode
}

// harness matches the functions that only lead to a benchmark, in go test and in the
// profile command. Stored profiles keep them, so graphs leave them out by name.
var harness = regexp.MustCompile(`^runtime\.goexit$|^testing\.\(\*B\)\.(launch|runN|run1|RunParallel)\b` +
	`|/algolab/((cmd/)?internal/capture|bench)\.|/algolab/algos/problem\..*\.erase\b`)

// printable keeps a name from breaking a line or steering a terminal.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name)
}

// machinePath matches a path that starts at a root, on any system, or at the current folder.
var machinePath = regexp.MustCompile(`^([/\\]|[A-Za-z]:[/\\]|\.\.?[/\\])`)

func splitPath(file string) (folder, base string) {
	return path.Split(strings.ReplaceAll(file, `\`, "/"))
}

func baseName(file string) string {
	_, base := splitPath(file)
	return base
}

// portableFiles maps each source file of a profile to a name that says nothing about
// the machine: its package's import path and its base name, much as -trimpath gives.
func portableFiles(data *profile.Profile) map[string]string {
	// Inlining and linking put a few functions in another package's folder, so the functions vote.
	votes := map[[2]string]int{}
	packages := map[string]string{} // by folder
	for _, function := range data.Function {
		folder, _ := splitPath(function.Filename)
		pkg := packageOf(function.Name)
		if pkg == "" {
			continue
		}
		vote := [2]string{folder, pkg}
		votes[vote]++
		if path.Base(pkg) == path.Base(folder) {
			votes[vote] += len(data.Function)
		}
		if votes[vote] > votes[[2]string{folder, packages[folder]}] {
			packages[folder] = pkg
		}
	}
	portable := map[string]string{}
	for _, function := range data.Function {
		file := function.Filename
		portable[file] = file
		if machinePath.MatchString(file) {
			folder, base := splitPath(file)
			portable[file] = path.Join(packages[folder], base)
		}
	}
	return portable
}
