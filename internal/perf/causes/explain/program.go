package explain

import (
	"go/ast"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/compiled"
)

// facts are what is known of one benchmark on one side.
type facts struct {
	files []*file
	// count is nil, and decisions is empty, if it could not be had.
	count     *counts.Count
	decisions []compiled.Decision
	// symbols come from the packages that were edited, and from the package under test.
	symbols []*compiled.Symbol
	// versions has the version of each module that the build uses, and of the language as "go".
	versions map[string]string
	// allocs is how many allocations an operation was measured to make.
	allocs float64
}

// A file is Go source.
type file struct {
	absolute, importPath, module string
	// path is as a cause has it.
	path         string
	inRepository bool
	text         string
}

// A program is one side's source, with the facts attached to their lines.
type program struct {
	isOld        bool
	other        *program
	versions     map[string]string
	declarations []*declaration
	lines        map[position]*line
	// files has the absolute paths, by import path and file name.
	files map[string]string
	// functions are keyed by the name that a call has: a method's name, or "p.F".
	functions map[string][]*declaration
	// editedNames has an edited line for each constant, variable, type and field that has one. It is keyed as functions is.
	editedNames map[string]*line

	isCounted bool
	// statements is per operation, and spread is by how much its samples differ.
	statements, spread float64
	allocs             float64
}

type position struct {
	file   string // absolute
	number int
}

// A declaration is a function, or a package's constant, variable or type.
type declaration struct {
	program *program
	file    *file
	// pkg is the name in the package clause, and name is such as "scale" or "(*T).M".
	pkg, name  string
	isFunction bool
	// lines are those with code. There is at least one.
	lines []*line
	// mentionedOn are the lines that may call it.
	mentionedOn []*line
	// counterpart is the same declaration on the other side, or nil.
	counterpart *declaration
	// isSampled is true if a profile has it.
	isSampled bool
	// symbol is nil unless it is a type or a function whose compiled code was read.
	symbol *compiled.Symbol
}

// A line is one with code on it.
type line struct {
	in     *declaration
	number int
	// code is the text without comments, and with single spaces.
	text, code string
	// names are its identifiers, and callees the functions that those may stand for.
	names   []identifier
	callees []*declaration
	// countedWith is the line whose count tells how often this one runs, if that is not its own.
	countedWith *line
	// rangeBody is the first line of a range loop's body, if this is its head.
	rangeBody *line
	counted   counts.Line
	decisions []compiled.Decision
	// copies and callsIndirectly are what its instructions show.
	copies, callsIndirectly bool
	// counterpart is the line on the other side that this one is or replaces, or nil.
	counterpart *line
	isEdited    bool
}

// An identifier is a name, which may be selected from another: "Len" in "b.Len".
type identifier struct {
	name, from string
	isSelected bool
}

// keys returns what it may stand for in a package: "p.Name", or the bare name of a method or a field.
func (id identifier) keys(pkg string) []string {
	if id.isSelected {
		return []string{id.name, id.from + "." + id.name}
	}
	return []string{pkg + "." + id.name}
}

func newProgram(f facts) *program {
	p := &program{lines: map[position]*line{}, files: map[string]string{}, functions: map[string][]*declaration{}, editedNames: map[string]*line{}}
	p.allocs, p.versions = f.allocs, f.versions
	for _, source := range f.files {
		p.addFile(source)
	}
	p.linkCalls()
	p.addSymbols(f.symbols)
	for _, d := range f.decisions {
		if l := p.lines[position{d.File, d.Line}]; l != nil {
			l.decisions = append(l.decisions, d)
		}
	}
	if f.count != nil {
		p.addCount(f.count)
	}
	return p
}

func (p *program) addSymbols(symbols []*compiled.Symbol) {
	byName := map[string]*compiled.Symbol{}
	for _, s := range symbols {
		byName[s.Name] = s
		for _, at := range s.Copies() {
			if l := p.lines[position{filepath.FromSlash(at.File), at.Line}]; l != nil {
				l.copies = true
			}
		}
		for _, at := range s.IndirectCalls() {
			if l := p.lines[position{filepath.FromSlash(at.File), at.Line}]; l != nil {
				l.callsIndirectly = true
			}
		}
	}
	for _, d := range p.declarations {
		if name := compiled.SymbolName(d.file.importPath, d.name); d.isFunction {
			d.symbol = byName[name]
		} else {
			d.symbol = byName["type:"+name]
		}
	}
}

func (p *program) addCount(count *counts.Count) {
	p.isCounted = true
	for _, counted := range count.Lines {
		p.statements += counted.Statements
		if l := p.lines[position{counted.File, counted.Number}]; l != nil {
			l.counted = counted
		}
	}
	var totals []float64
	for _, sample := range count.Samples {
		totals = append(totals, sample.Values[0].Value)
	}
	if len(totals) > 0 {
		p.spread = slices.Max(totals) - slices.Min(totals)
	}
}

// addFile leaves out one that does not parse, such as the grammar that a //line comment names.
func (p *program) addFile(f *file) {
	parsed := benchsource.Parse(f.absolute, []byte(f.text))
	if parsed.Err != nil {
		return
	}
	p.files[path.Join(f.importPath, filepath.Base(f.absolute))] = f.absolute
	syntax, offsets, number := parsed.File, parsed.Positions.File(parsed.Pos()), parsed.Line
	lineAt := func(at token.Pos) *line { return p.lines[position{f.absolute, number(at)}] }
	text, code := strings.Split(f.text, "\n"), strings.Split(withoutComments(f.text, syntax, offsets), "\n")

	for _, named := range namedNodes(syntax) {
		d := &declaration{program: p, file: f, pkg: syntax.Name.Name, name: named.name}
		for n := number(named.Pos()); n <= number(named.End()); n++ {
			if words := strings.Fields(code[n-1]); len(words) > 0 {
				l := &line{in: d, number: n, text: strings.TrimSpace(text[n-1]), code: strings.Join(words, " ")}
				p.lines[position{f.absolute, n}] = l
				d.lines = append(d.lines, l)
			}
		}
		p.declarations = append(p.declarations, d)
		if function, ok := named.Node.(*ast.FuncDecl); ok {
			p.addFunction(d, function)
			noteNames(function.Body, lineAt)
			d.noteStatements(function, lineAt)
		}
	}
}

func (p *program) addFunction(d *declaration, function *ast.FuncDecl) {
	d.isFunction = true
	called := function.Name.Name
	if function.Recv == nil {
		called = d.qualifiedName()
	}
	p.functions[called] = append(p.functions[called], d)
}

// withoutComments keeps the ends of lines.
func withoutComments(text string, syntax *ast.File, offsets *token.File) string {
	code := []byte(text)
	for _, group := range syntax.Comments {
		for i := offsets.Offset(group.Pos()); i < offsets.Offset(group.End()); i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return string(code)
}

type namedNode struct {
	ast.Node
	name string
}

func namedNodes(syntax *ast.File) (nodes []namedNode) {
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			nodes = append(nodes, namedNode{node, compiled.FunctionName(node)})
		case *ast.ValueSpec:
			nodes = append(nodes, namedNode{node, node.Names[0].Name})
		case *ast.TypeSpec:
			nodes = append(nodes, namedNode{node, node.Name.Name})
		default:
			return true
		}
		return false
	})
	return nodes
}

func noteNames(body *ast.BlockStmt, lineAt func(token.Pos) *line) {
	if body == nil { // it is in assembly
		return
	}
	selected := map[*ast.Ident]identifier{}
	for node := range ast.Preorder(body) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			id := identifier{isSelected: true}
			if from, ok := node.X.(*ast.Ident); ok {
				id.from = from.Name
			}
			selected[node.Sel] = id
		case *ast.Ident:
			id, l := selected[node], lineAt(node.Pos())
			id.name = node.Name
			l.names = append(l.names, id)
		}
	}
}

// noteStatements sets countedWith. A statement is counted on its first line,
// and the head of a function, or of a loop with a condition, runs as often as its body starts.
func (d *declaration) noteStatements(function *ast.FuncDecl, lineAt func(token.Pos) *line) {
	countWith := func(first, last, with token.Pos) {
		start := slices.Index(d.lines, lineAt(first))
		end := slices.Index(d.lines, lineAt(last))
		if start < 0 || end < 0 { // an empty statement may lie on no line with code
			return
		}
		for _, l := range d.lines[start : end+1] {
			l.countedWith = lineAt(with)
		}
	}
	countHead := func(node ast.Node, body *ast.BlockStmt) {
		if body != nil && len(body.List) > 0 {
			countWith(node.Pos(), body.Lbrace, body.List[0].Pos())
		}
	}
	for node := range ast.Preorder(function) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			countHead(node, node.Body)
		case *ast.ForStmt:
			countHead(node, node.Body)
		case *ast.RangeStmt:
			countWith(node.Pos(), node.End(), node.Pos())
			if len(node.Body.List) > 0 {
				lineAt(node.Pos()).rangeBody = lineAt(node.Body.List[0].Pos())
			}
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			// One in the head of a loop has its line's count already.
			if l := lineAt(node.Pos()); l != nil && (l.countedWith == nil || l.countedWith.number < l.number) {
				countWith(node.Pos(), node.End(), node.Pos())
			}
		}
	}
}

// linkCalls goes by names and not by types, so a call of a method stands for all methods of that name.
func (p *program) linkCalls() {
	for _, d := range p.declarations {
		for _, l := range d.lines {
			for _, id := range l.names {
				var callees []*declaration
				for _, key := range id.keys(d.pkg) {
					callees = append(callees, p.functions[key]...)
				}
				for _, callee := range callees {
					if !slices.Contains(l.callees, callee) {
						l.callees = append(l.callees, callee)
						callee.mentionedOn = append(callee.mentionedOn, l)
					}
				}
			}
		}
	}
}

func (d *declaration) qualifiedName() string { return d.pkg + "." + d.name }

// calls is how often an operation calls the function.
func (d *declaration) calls() float64 { return d.lines[0].runs() }

// statements is how many of its own an operation runs. A nil declaration has none.
func (d *declaration) statements() (sum float64) {
	if d == nil {
		return 0
	}
	for _, l := range d.lines {
		sum += l.counted.Statements
	}
	return sum
}

// runs is how often an operation runs the line. Without a count it is 1 in a function that a profile has. A nil line never runs.
func (l *line) runs() float64 {
	switch {
	case l == nil:
		return 0
	case !l.in.program.isCounted && l.in.isSampled:
		return 1
	case l.countedWith != nil:
		return max(l.counted.Runs, l.countedWith.counted.Runs)
	}
	return l.counted.Runs
}

// extraRuns is how much more often the line runs than its counterpart.
func (l *line) extraRuns() float64 { return l.runs() - l.counterpart.runs() }

// decided returns the line's decisions of some kinds. A nil line has none.
func (l *line) decided(kinds ...compiled.DecisionKind) (decisions []compiled.Decision) {
	if l == nil {
		return nil
	}
	for _, d := range l.decisions {
		if slices.Contains(kinds, d.Kind) {
			decisions = append(decisions, d)
		}
	}
	return decisions
}
