package contest

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/process"
)

const (
	javaLargestStack = 1 << 30
	javaSmallestHeap = 16 << 20
	// javaHeapFull is how Java reports the memory limit, which it has as the size of its heap.
	javaHeapFull = "java.lang.OutOfMemoryError: Java heap space"
)

// javaRecipe compiles a copy, as javac requires a file to be named for its public
// class, and judges require that class to be Main whatever the file is called.
func javaRecipe(s source) (recipe, error) {
	text := bytes.TrimPrefix(s.text, []byte("\uFEFF"))
	names := findJavaNames(string(text))
	copyPath := filepath.Join(s.dir, cmp.Or(names.publicClass, "Main")+".java")
	stack := min(cmp.Or(s.limits.Stack, javaLargestStack), javaLargestStack)
	// Without PerfData, a killed Java leaves no file in /tmp.
	run := process.Program{"java", "-XX:+UseSerialGC", "-XX:-UsePerfData", fmt.Sprintf("-Xss%dk", stack>>10)}
	if s.limits.Memory > 0 {
		run = append(run, fmt.Sprintf("-Xmx%dm", max(s.limits.Memory, javaSmallestHeap)>>20))
	}
	// One file is compiled before Java's optimizing tier would repay its cost.
	return recipe{
		compile:  process.Program{"javac", "-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", s.dir, copyPath},
		run:      append(run, "-cp", s.dir, names.packagePrefix+cmp.Or(names.mainClass, names.publicClass, "Main")),
		copyPath: copyPath,
	}, os.WriteFile(copyPath, text, 0o666)
}

// javaNames are empty where a file has no such thing.
type javaNames struct{ packagePrefix, publicClass, mainClass string }

// javaToken matches a comment, a literal, a brace or a dotted name.
var javaToken = regexp.MustCompile(`//.*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}]|[\pL\pN_$.]+`)

// findJavaNames counts braces, so as to see only the top-level classes and their own methods.
func findJavaNames(text string) (names javaNames) {
	tokens := slices.DeleteFunc(javaToken.FindAllString(text, -1), func(token string) bool { return strings.HasPrefix(token, "/") })
	depth, class, isPublic := 0, "", false
	for i := 0; i+1 < len(tokens); i++ {
		token, next := tokens[i], tokens[i+1]
		switch {
		case token == "{":
			depth++
		case token == "}":
			depth--
			isPublic = isPublic && depth > 0
		case depth == 0 && token == "package":
			names.packagePrefix = next + "."
		case depth == 0 && token == "public":
			isPublic = true
		case depth == 0 && slices.Contains([]string{"class", "interface", "enum", "record"}, token):
			class = next
			if isPublic {
				names.publicClass = class
			}
		case depth == 1 && token == "void" && next == "main" && (isPublic || names.mainClass == ""):
			names.mainClass = class
		}
	}
	return names
}
