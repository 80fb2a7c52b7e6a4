package compiled

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// DecisionKind is what the compiler decided.
type DecisionKind string

const (
	CanInline        DecisionKind = "can inline"        // at a function, with its Cost
	CannotInline     DecisionKind = "cannot inline"     // at a function or a call, with a Reason, and a Cost if that is the reason
	CallInlined      DecisionKind = "call inlined"      // at a call; those inside the callee have the same position
	MovedToHeap      DecisionKind = "moved to heap"     // a variable, with a Flow
	EscapesToHeap    DecisionKind = "escapes to heap"   // an expression, with a Flow
	LeakingParameter DecisionKind = "leaking parameter" // with a Flow, and a Reason such as "content" or "to result ~r0 level=0"
	BoundsCheck      DecisionKind = "bounds check"      // with the Reason "index" or "slice"
)

// Decision is one of the compiler's diagnostics. What happens in inlined code has the position of the call.
type Decision struct {
	Kind         DecisionKind
	File         string // absolute
	Line, Column int
	Function     string // the declaration around it, as "p.scale" or "p.(*T).M"; "p.init" outside any
	Subject      string // the function, callee, variable or expression, in the compiler's words
	Reason       string
	Cost         int
	Flow         []Step // how the subject gets to the heap or a result, starting from it
}

// Step is one assignment, call or return on a value's way.
type Step struct {
	File string // absolute
	Line int
	Text string // such as "Last = state (assign)"
}

var literal = regexp.MustCompile(`^("(\\.|[^"\\])*"|-?[\d.]+|true|false|nil)$`)

// IsOfLiteral reports whether the subject is a constant, which the compiler says escapes, though it takes no allocation.
func (d Decision) IsOfLiteral() bool { return literal.MatchString(d.Subject) }

// DecisionsInTest returns what the compiler decided in some packages of one package's test binary, by position. All are import paths.
// A generic function's decisions come from the packages that instantiate it, so they can lie in any file.
func (m *Module) DecisionsInTest(ctx context.Context, tested string, packages []string) ([]Decision, error) {
	if len(packages) == 0 {
		return nil, nil
	}
	// The go command caches diagnostics with paths relative to its folder. Putting that in -D, which means
	// nothing in a module, keeps it from replaying those of another.
	flags := fmt.Sprintf("-m=2 -d=ssa/check_bce/debug=1 -D=%x", sha256.Sum256([]byte(m.Dir)))
	// Under a user's -trimpath, the compiler would not say where a file is.
	c, err := m.compile(ctx, []string{tested}, packages, flags, "-trimpath=false")
	if err != nil {
		return nil, err
	}
	if err := c.err(); err != nil {
		return nil, err
	}
	var decisions []Decision
	for _, id := range slices.Sorted(maps.Keys(c.output)) {
		if !strings.HasSuffix(id, ".test") { // the generated main package
			decisions = append(decisions, parseDecisions(m.Dir, string(c.output[id]))...)
		}
	}
	slices.SortStableFunc(decisions, compareDecisions)
	decisions = slices.CompactFunc(decisions, func(a, b Decision) bool { return compareDecisions(a, b) == 0 })
	m.nameFunctions(decisions)
	return decisions, nil
}

// compareDecisions takes a package's decisions and those of its test variant for the same.
func compareDecisions(a, b Decision) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column,
		cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Reason, b.Reason))
}

var (
	diagnostic = regexp.MustCompile(`^(.+?):(\d+):(\d+): (.*)`)
	flowStart  = regexp.MustCompile(`^(?:parameter (\S+) leaks to .*|(.*) escapes to heap(?: in .*)?):$`)
	flowStep   = regexp.MustCompile(`^ +from (.*) at (.+?):(\d+):\d+$`)
	cost       = regexp.MustCompile(`\bcost (\d+)`)
)

// messages gives the forms of a decision. Each pattern captures the subject and then the reason.
var messages = []struct {
	kind    DecisionKind
	pattern *regexp.Regexp
}{
	{CanInline, regexp.MustCompile(`^can inline (.+?) with (cost \d+) as: `)},
	{CannotInline, regexp.MustCompile(`^cannot inline (.+?)(?: into .+?)?: (.*)`)},
	{CallInlined, regexp.MustCompile(`^inlining call to (.+)()`)},
	{MovedToHeap, regexp.MustCompile(`^moved to heap: (.+)()`)},
	{EscapesToHeap, regexp.MustCompile(`^(.+) escapes to heap()$`)},
	{LeakingParameter, regexp.MustCompile(`^leaking param(?: content)?: (\S+) ?(.*)`)},
	{BoundsCheck, regexp.MustCompile(`^Found Is()(Slice)?InBounds$`)},
}

// parseDecisions reads the output for one package, in which the flows come some lines before their decisions.
func parseDecisions(folder, output string) []Decision {
	type subjectAt struct{ position, subject string }
	flows := map[subjectAt][]Step{}
	var flowing subjectAt
	var decisions []Decision
	for line := range strings.Lines(output) {
		parts := diagnostic.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if parts == nil { // generated code has no column
			continue
		}
		position, message := strings.Join(parts[1:4], ":"), parts[4]
		if strings.HasPrefix(message, " ") {
			if step := flowStep.FindStringSubmatch(message); step != nil {
				flows[flowing] = append(flows[flowing], Step{absolute(folder, step[2]), number(step[3]), step[1]})
			}
			continue
		}
		if start := flowStart.FindStringSubmatch(message); start != nil {
			flowing = subjectAt{position, shortSubject(start[1] + start[2])}
			continue
		}
		d, ok := parseMessage(message)
		if !ok {
			continue
		}
		d.File, d.Line, d.Column = absolute(folder, parts[1]), number(parts[2]), number(parts[3])
		if d.Kind == MovedToHeap || d.Kind == EscapesToHeap || d.Kind == LeakingParameter {
			d.Flow = flows[subjectAt{position, d.Subject}]
		}
		decisions = append(decisions, d)
	}
	return decisions
}

// shortSubject names the subject of a flow as its decision does.
func shortSubject(subject string) string {
	if strings.HasPrefix(subject, "append(") {
		return "append"
	}
	return subject
}

func parseMessage(message string) (Decision, bool) {
	for _, form := range messages {
		match := form.pattern.FindStringSubmatch(message)
		if match == nil {
			continue
		}
		d := Decision{Kind: form.kind, Subject: match[1], Reason: match[2]}
		if found := cost.FindStringSubmatch(d.Reason); found != nil {
			d.Cost = number(found[1])
		}
		switch {
		case d.Kind == CanInline:
			d.Reason = ""
		case d.Kind == BoundsCheck:
			d.Reason = strings.ToLower(cmp.Or(d.Reason, "index"))
		case strings.HasPrefix(message, "leaking param content"):
			d.Reason = "content"
		}
		return d, true
	}
	return Decision{}, false
}

// number converts digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func absolute(folder, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(folder, file)
}

// nameFunctions fills in Function. It stays empty where a //line directive names a file that is not Go.
func (m *Module) nameFunctions(decisions []Decision) {
	for i := range decisions {
		d := &decisions[i]
		file := m.Syntax.File(d.File)
		if file.Name.Name == "" {
			continue
		}
		d.Function = file.Name.Name + ".init"
		for _, function := range file.Functions() {
			if file.Positions.Position(function.Pos()).Line <= d.Line && d.Line <= file.Positions.Position(function.End()).Line {
				d.Function = file.Name.Name + "." + FunctionName(function)
			}
		}
	}
}
