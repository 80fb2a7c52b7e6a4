package gotest

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// A Redactor hides a side's secrets in text that may be published.
type Redactor struct{ text, names *strings.Replacer }

// A secret is a value, with the name of the variable or flag that has it.
type secret struct{ source, value string }

// A shorter value is not looked for, as it would blot out common words.
const (
	// minGivenLength is for what the user gives the lab, where a value such as 1 is common.
	minGivenLength = 4
	// minInheritedLength spares "go test" where some service's mock has the password test.
	minInheritedLength = 8
	// minLengthInName spares BenchmarkInsert/postgres where the password is postgres too. Real tokens are longer.
	minLengthInName = 16
)

// NewRedactor knows the values of Env and of -X, and the credentials in the environment, in Prepare and in TestFlags.
func NewRedactor(o Options) Redactor {
	inherited := credentialsOfSettings(os.Environ())
	given := slices.Concat(credentialsOfSettings(o.Env), credentialsOfSettings(settingsOfFlags(o.TestFlags)), credentialsInText("prepare", o.Prepare))
	text, names := replacements{}, replacements{}
	for _, s := range inherited {
		text.add(s.value, hidden, minInheritedLength)
	}
	for _, s := range slices.Concat(given, o.privateValues()) {
		text.add(s.value, hidden, minGivenLength)
	}
	// Each secret gets a word of its own, since two benchmarks must not end with one name.
	counts := map[string]int{}
	for _, s := range slices.Concat(inherited, given) {
		counts[s.source]++
		word := fmt.Sprint(hiddenInName, s.source, ".", counts[s.source])
		names.add(strings.ReplaceAll(s.value, " ", "_"), word, minLengthInName) // as package testing spells it
		names.add(":"+s.value+"@", ":"+word+"@", 0)
		text.add(":"+s.value+"@", ":"+hidden+"@", 0)
	}
	return Redactor{text.replacer(), names.replacer()}
}

// hiddenInName starts what stands for a secret in a benchmark's name.
const hiddenInName = hidden + "."

// Redact hides the secrets in a shell command, or in what a build or a benchmark has printed.
func (r Redactor) Redact(text string) string { return r.text.Replace(text) }

// RedactFlags hides the secrets in the values of flags.
func (r Redactor) RedactFlags(flags []string) []string {
	shown := slices.Clone(flags)
	for i, flag := range flags {
		if name, value, hasValue := strings.Cut(flag, "="); !strings.HasPrefix(flag, "-") {
			shown[i] = r.Redact(flag)
		} else if hasValue {
			shown[i] = name + "=" + r.Redact(value)
		}
	}
	return shown
}

// privateValues returns those of Env and of -X, which are secret whatever their names.
func (o Options) privateValues() (secrets []secret) {
	goflags, _ := o.setting("GOFLAGS")
	linked := linkerSettings(slices.Concat(splitGOFLAGS(os.Getenv("GOFLAGS")), splitGOFLAGS(goflags), o.Flags))
	for _, setting := range slices.Concat(o.Env, linked) {
		if key, value, _ := strings.Cut(setting, "="); !isPublic(key, value) {
			secrets = append(secrets, secret{key, strings.Trim(value, `'"`)})
		}
	}
	return secrets
}

// replacements says what stands for each secret text.
type replacements map[string]string

// add takes each line of a value by itself, as output is read by the line.
func (r replacements) add(value, replacement string, minLength int) {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= max(1, minLength) && r[line] == "" {
			r[line] = replacement
		}
	}
}

func (r replacements) replacer() *strings.Replacer {
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(r), longerFirst) {
		pairs = append(pairs, value, r[value])
	}
	return strings.NewReplacer(pairs...)
}
