package policy

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A packagePattern is a pattern as the go command reads it: a folder from the root or an import path, in which ... matches anything.
type packagePattern struct {
	byFolder   bool
	expression *regexp.Regexp
}

func parsePackagePattern(text string) (*packagePattern, error) {
	pattern := path.Clean(text)
	if text == "" || path.IsAbs(text) || leadsOut(pattern) || strings.ContainsAny(text, `\*`) {
		return nil, fmt.Errorf("%q is not a pattern such as ./codec/... or example.com/m/codec", text)
	}
	byFolder := text == "." || strings.HasPrefix(text, "./")
	// The pattern a/... matches a too.
	stem, takesAllBelow := strings.CutSuffix(pattern, "/...")
	expression := strings.ReplaceAll(regexp.QuoteMeta(stem), `\.\.\.`, ".*")
	if takesAllBelow {
		expression += "(/.*)?"
	}
	compiled, err := regexp.Compile("^" + expression + "$")
	return &packagePattern{byFolder, compiled}, err
}

func leadsOut(cleanPath string) bool { return cleanPath == ".." || strings.HasPrefix(cleanPath, "../") }

func (p *packagePattern) matches(row Row) bool {
	if p.byFolder {
		return p.expression.MatchString(path.Clean(row.Dir))
	}
	return p.expression.MatchString(row.Package)
}

// A benchPattern is the value of go test -bench: alternatives, each with an expression for every level of a name.
type benchPattern struct{ alternatives [][]*regexp.Regexp }

func parseBenchPattern(text string) (*benchPattern, error) { return parsePattern(text, "%s") }

// parsePattern puts each level's expression in a format.
func parsePattern(text, format string) (*benchPattern, error) {
	if text == "" {
		return nil, errors.New("the regular expression is empty")
	}
	var pattern benchPattern
	for _, alternative := range splitOutsideBrackets(underscored(text), '|') {
		var levels []*regexp.Regexp
		for _, level := range splitOutsideBrackets(alternative, '/') {
			expression, err := regexp.Compile(fmt.Sprintf(format, level))
			if err != nil {
				return nil, err
			}
			levels = append(levels, expression)
		}
		pattern.alternatives = append(pattern.alternatives, levels)
	}
	return &pattern, nil
}

// Selects reports whether a valid pattern of go test -bench matches a row's benchmark.
func Selects(pattern string, row Row) bool {
	parsed, err := parseBenchPattern(pattern)
	return err == nil && parsed.matches(row.Name, row.AnyBelow)
}

// underscored spells spaces as the testing package does in a name.
func underscored(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) {
			return '_'
		}
		return c
	}, text)
}

// splitOutsideBrackets splits an expression at each separator that is neither escaped nor in a group or class.
func splitOutsideBrackets(expression string, separator rune) (parts []string) {
	start, groups, classes, escaped := 0, 0, 0, false
	for i, c := range expression {
		switch {
		case escaped:
			escaped = false
		case c == '\\':
			escaped = true
		case c == '[':
			classes++
		case c == ']':
			classes = max(classes-1, 0)
		case classes > 0:
		case c == '(':
			groups++
		case c == ')':
			groups--
		case c == separator && groups == 0:
			parts = append(parts, expression[start:i])
			start = i + 1
		}
	}
	return append(parts, expression[start:])
}

// matches reports whether go test would measure a benchmark, or with anyBelow whether it would look into it.
func (p *benchPattern) matches(name string, anyBelow bool) bool {
	return p.matchesLevels("Benchmark"+name, anyBelow)
}

func (p *benchPattern) matchesLevels(name string, anyBelow bool) bool {
	names := strings.Split(name, "/")
	return slices.ContainsFunc(p.alternatives, func(levels []*regexp.Regexp) bool {
		for i, level := range levels {
			if i == len(names) {
				return anyBelow
			}
			if !level.MatchString(names[i]) {
				return false
			}
		}
		return true
	})
}
