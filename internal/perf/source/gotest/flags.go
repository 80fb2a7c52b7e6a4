package gotest

import (
	"regexp"
	"slices"
	"strings"
)

// Flag returns the value that the user gives a build flag, in GOFLAGS or after it, or "".
// The go command keeps only the last, so a flag that the lab adds must repeat it.
func (b *Builder) Flag(name string) (value string) {
	flags := slices.Concat(b.goflags, b.Flags)
	for i, flag := range flags {
		given, attached, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch {
		case given != name:
		case hasValue:
			value = attached
		case i+1 < len(flags):
			value = flags[i+1]
		}
	}
	return value
}

// goflagsWord is as the go command has it: quotes count only around a whole word, and nothing escapes.
var goflagsWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

func splitGOFLAGS(goflags string) (flags []string) {
	for _, match := range goflagsWord.FindAllStringSubmatch(goflags, -1) {
		flags = append(flags, strings.Join(match[1:], ""))
	}
	return flags
}
