package flame

import (
	"cmp"
	"context"
	"go/ast"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
)

// These limits keep a page small.
const (
	sourceBudget      = 40 << 10 // bytes of source in one profile
	wholeFunction     = 80       // a function of more lines is cut to those near a sample
	contextLines      = 3
	longestLine       = 200 // in characters
	largestSourceFile = 4 << 20
)

// An excerpt is the source of a function, or the parts of it that matter.
type excerpt struct {
	place
	Lines map[int]string `json:"lines"`
	// Newer is set if the file was saved after the profile was taken.
	Newer bool          `json:"newer,omitempty"`
	Facts map[int]Facts `json:"facts,omitempty"`

	path string // on this machine, if it was read here
}

// WithSource returns the profile with the source of its costliest functions, where this
// machine has it. The go command looks for packages from the folder dir. A profile
// that holds source already is returned as it is.
func (p Profile) WithSource(ctx context.Context, dir string) Profile {
	if len(p.excerpts) > 0 {
		return p
	}
	p.onDisk = locate(ctx, p.fileNames(), dir)
	paths := map[string]string{} // by portable name
	for file, portable := range portableFiles(p.data) {
		paths[portable] = max(paths[portable], p.onDisk[file])
	}
	p.excerpts = map[place]excerpt{}
	files := map[string]*sourceFile{}
	budget := sourceBudget
	functions, total := p.sampledFunctions()
	for _, function := range functions {
		isMinor := function.layer != userCode && float64(function.cost) < leastShare*float64(total)
		if budget <= 0 || isMinor {
			continue
		}
		if files[function.File] == nil {
			files[function.File] = readSource(paths[function.File])
		}
		file := files[function.File]
		lines := file.excerpt(function)
		if len(lines) == 0 {
			continue
		}
		newer := p.data.TimeNanos > 0 && file.saved.After(time.Unix(0, p.data.TimeNanos))
		p.excerpts[function.place] = excerpt{place: function.place, Lines: lines, Newer: newer, path: filepath.FromSlash(paths[function.File])}
		for _, text := range lines {
			budget -= len(text)
		}
	}
	return p
}

func (p Profile) fileNames() (files []string) {
	for _, function := range p.data.Function {
		files = append(files, function.Filename)
	}
	return files
}

// A sampledFunction is a function, with its lines that have samples.
type sampledFunction struct {
	*frame
	lines map[int]bool
	cost  int64
}

// sampledFunctions returns the user's own first, and within a layer the costliest.
func (p Profile) sampledFunctions() (_ []*sampledFunction, total int64) {
	functions := map[place]*sampledFunction{}
	for _, s := range p.stacks() {
		total += s.sample.Value[p.measure]
		for _, f := range s.frames {
			if functions[f.place] == nil {
				functions[f.place] = &sampledFunction{frame: f, lines: map[int]bool{}}
			}
			functions[f.place].lines[f.line] = true
			functions[f.place].cost += s.sample.Value[p.measure]
		}
	}
	return slices.SortedFunc(maps.Values(functions), func(a, b *sampledFunction) int {
		return cmp.Or(cmp.Compare(a.layer, b.layer), cmp.Compare(b.cost, a.cost), comparePlaces(a.place, b.place))
	}), total
}

var (
	moduleVersion = regexp.MustCompile(`@[^/]*`)
	importPath    = regexp.MustCompile(`^\w[\w~+-]*([./][\w~+-]+)*$`)
)

// locate returns where this machine has the Go and assembly files that a profile names.
// It asks the go command, run in dir, about names that -trimpath has shortened.
func locate(ctx context.Context, files []string, dir string) map[string]string {
	located := map[string]string{}
	inPackage := map[string][]string{}
	for _, file := range files {
		pkg := moduleVersion.ReplaceAllString(path.Dir(file), "")
		switch {
		case path.Ext(file) != ".go" && path.Ext(file) != ".s":
			// A profile must not bring just any file into a page.
		case filepath.IsAbs(file):
			located[file] = file
		case importPath.MatchString(pkg):
			inPackage[pkg] = append(inPackage[pkg], file)
		}
	}
	if len(inPackage) == 0 {
		return located
	}
	args := slices.AppendSeq([]string{"list", "-e", "-find", "-f", "{{.ImportPath}} {{.Dir}}"}, maps.Keys(inPackage))
	list := exec.CommandContext(ctx, "go", args...)
	list.Dir = dir
	list.Env = append(list.Environ(), "GOPROXY=off")
	output, _ := list.Output() // without Go or the module there is no source, which pages allow for
	for line := range strings.Lines(string(output)) {
		pkg, folder, found := strings.Cut(strings.TrimSpace(line), " ")
		if !found {
			continue
		}
		for _, file := range inPackage[pkg] {
			located[file] = filepath.Join(folder, path.Base(file))
		}
	}
	return located
}

// A sourceFile has no lines if it could not be read.
type sourceFile struct {
	lines     []string
	functions []declaration
	saved     time.Time
}

// A declaration is where a function's source starts and ends. A literal has no name.
type declaration struct {
	name        string
	first, last int
}

func readSource(path string) *sourceFile {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestSourceFile {
		return &sourceFile{}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return &sourceFile{}
	}
	file := &sourceFile{lines: strings.Split(string(text), "\n"), saved: info.ModTime()}
	if filepath.Ext(path) == ".s" {
		file.functions = assemblyFunctions(file.lines)
	} else {
		file.functions = goFunctions(text)
	}
	return file
}

func goFunctions(text []byte) (functions []declaration) {
	file := benchsource.Parse("", text)
	if file.Err != nil {
		return nil
	}
	add := func(name string, node ast.Node) {
		functions = append(functions, declaration{name, file.Line(node.Pos()), file.Line(node.End())})
	}
	for node := range ast.Preorder(file.File) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node.Name.Name, node)
		case *ast.FuncLit:
			add("", node)
		case *ast.RangeStmt: // the body of a loop over an iterator is compiled as a function
			add("", node)
		}
	}
	return functions
}

func assemblyFunctions(lines []string) (functions []declaration) {
	for i, text := range lines {
		if strings.HasPrefix(text, "TEXT") {
			functions = append(functions, declaration{first: i + 1})
		}
		if len(functions) > 0 && strings.TrimSpace(text) != "" {
			functions[len(functions)-1].last = i + 1
		}
	}
	return functions
}

// excerpt returns a function's lines by number. It returns none unless the file declares
// the function where the profile says, since other source would put costs on the wrong lines.
func (file *sourceFile) excerpt(function *sampledFunction) map[int]string {
	sampled := slices.Sorted(maps.Keys(function.lines))
	found := slices.IndexFunc(file.functions, func(d declaration) bool {
		// Go credits a few inlined lines of other files to the caller, so not all need be inside.
		holdsAny := slices.ContainsFunc(sampled, func(line int) bool { return d.first <= line && line <= d.last })
		startsRight := function.functionLine == d.first || function.functionLine == 0
		return holdsAny && startsRight && strings.Contains(function.Function, d.name)
	})
	if found < 0 {
		return nil
	}
	d := file.functions[found]
	reach := contextLines
	if function.layer == goRuntime {
		reach = 0
	} else if d.last-d.first < wholeFunction {
		reach = wholeFunction
	}
	lines := map[int]string{}
	for _, line := range append(sampled, d.first) {
		for number := max(line-reach, d.first); number <= min(line+reach, d.last); number++ {
			text := []rune(strings.TrimRight(file.lines[number-1], " \t\r"))
			lines[number] = string(text[:min(len(text), longestLine)])
		}
	}
	return lines
}
