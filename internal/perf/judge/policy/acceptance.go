package policy

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// AcceptKey is the key of the trailer by which a commit accepts a regression, or a benchmark that cannot be compared.
const AcceptKey = "Benchmark-Accept"

// An Acceptance lets some benchmarks get worse, for a reason.
type Acceptance struct {
	// Pattern is as for go test -bench, but each of its levels must match a whole level of a name.
	Pattern, Reason string
}

// ParseAcceptance reads a trailer's value: a regular expression, and after a space the reason.
func ParseAcceptance(trailerValue string) (Acceptance, error) {
	value := strings.TrimSpace(trailerValue)
	end := strings.IndexFunc(value, unicode.IsSpace)
	if end < 0 {
		return Acceptance{}, fmt.Errorf("%s takes a regular expression and then the reason, not just %q", AcceptKey, value)
	}
	a := Acceptance{Pattern: value[:end], Reason: strings.TrimSpace(value[end:])}
	if _, err := parseBenchPattern(a.Pattern); err != nil {
		return Acceptance{}, fmt.Errorf("%s %q: %w", AcceptKey, a.Pattern, err)
	}
	return a, nil
}

// Matches reports whether the acceptance covers a row's benchmark. Its first level may have "Benchmark" or lack it.
func (a Acceptance) Matches(row Row) bool {
	pattern, err := parsePattern(a.Pattern, "^(?:%s)$")
	return err == nil && (pattern.matches(row.Name, row.AnyBelow) || pattern.matchesLevels(row.Name, row.AnyBelow))
}

// Trailer returns one that accepts exactly a benchmark, for the user to fill in.
func Trailer(name string) string {
	return AcceptKey + ": " + regexp.QuoteMeta(cmp.Or(name, "Benchmark")) + " REASON"
}
