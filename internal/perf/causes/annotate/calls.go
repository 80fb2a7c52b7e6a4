package annotate

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/source/compiled"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// indirect stands for the callee of a call through a register.
const indirect = ""

// remainingCalls returns the symbols that each line of some files calls, in the machine code of some packages.
// The compiler's diagnostics name only the calls that it did inline, and the source does not tell a call from an intrinsic.
func remainingCalls(ctx context.Context, p *gotest.Package, packages, files []string) (map[Line][]string, error) {
	if len(packages) == 0 {
		return nil, nil
	}
	binary, err := p.BinaryWithSymbols(ctx)
	if err != nil {
		return nil, err
	}
	var prefixes []string
	for _, path := range packages {
		prefixes = append(prefixes, regexp.QuoteMeta(compiled.SymbolName(path, "")), regexp.QuoteMeta(compiled.SymbolName(path+"_test", "")))
	}
	listing, err := p.Builder.Tool(ctx, "objdump", "-s", "^("+strings.Join(prefixes, "|")+")", binary)
	return parseCalls(string(listing), files), err
}

var (
	functionStart = regexp.MustCompile(`^TEXT .*\(SB\) (.*)`)
	// A call through a register has no (SB).
	callInstruction = regexp.MustCompile(`^\s+(.+?):(\d+)\t.*\tCALL (?:(.*)\(SB\)|\(?[A-Z]\w*\)?\s*$)`)
)

func parseCalls(listing string, files []string) map[Line][]string {
	calls := map[Line][]string{}
	functionFile := ""
	for text := range strings.Lines(listing) {
		if start := functionStart.FindStringSubmatch(text); start != nil {
			functionFile = filepath.FromSlash(start[1])
		}
		call := callInstruction.FindStringSubmatch(text)
		if call == nil || isCompilersOwn(call[3]) || fallback.MatchString(call[3]) {
			continue
		}
		if file := fileNamed(call[1], functionFile, files); file != "" {
			number, _ := strconv.Atoi(call[2])
			calls[Line{file, number}] = append(calls[Line{file, number}], call[3])
		}
	}
	return calls
}

// fallback matches the functions that are one instruction, and are called only on a processor without it.
var fallback = regexp.MustCompile(`^math/bits\.OnesCount|^math\.(Floor|Ceil|Trunc|RoundToEven|FMA)$`)

// isCompilersOwn reports whether a callee is part of the language, as for a map or a failed check, and no call in the source.
func isCompilersOwn(symbol string) bool {
	path, name := splitSymbol(symbol)
	return symbol != indirect && (path == "runtime" || name == "" || strings.HasPrefix(symbol, "type:") || strings.HasPrefix(path, "internal/runtime/"))
}

// fileNamed finds a file by the base name that objdump gives. That is the function's own, or that of
// code inlined into it. It returns "" if the file is not among the files, or could be one of several.
func fileNamed(base, functionFile string, files []string) string {
	if filepath.Base(functionFile) == base && filepath.IsAbs(functionFile) {
		return functionFile
	}
	named := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return filepath.Base(file) != base })
	if len(named) != 1 {
		return ""
	}
	return named[0]
}

// splitSymbol returns the import path of the package that declares a function, or whose external tests do, and its name there.
func splitSymbol(symbol string) (path, name string) {
	path, name = compiled.SplitName(strings.TrimSuffix(symbol, ".abi0"))
	return strings.TrimSuffix(path, "_test"), compiled.WithoutTypeArguments(name)
}
