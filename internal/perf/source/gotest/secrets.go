package gotest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// hidden stands for a value that is not shown or stored.
const hidden = "REDACTED"

// publicSettings are Go's own, and cannot hold a password as GOPROXY or GOAUTH can.
var publicSettings = strings.Fields(`CGO_ENABLED GO386 GOAMD64 GOARCH GOARM GOARM64 GODEBUG GOEXPERIMENT GOFIPS140 GOFLAGS GOGC
	GOMAXPROCS GOMEMLIMIT GOMIPS GOMIPS64 GOOS GOPPC64 GORISCV64 GOTOOLCHAIN GOTRACEBACK GOWASM`)

func isPublic(key, value string) bool {
	setsAVariable := key == "GOFLAGS" && strings.Contains(value, "-X") // as in -ldflags=-X=main.token=…
	return slices.Contains(publicSettings, key) && !setsAVariable
}

// Shown returns settings of the form KEY=VALUE as they may be published.
func Shown(settings []string) []string {
	shown := slices.Clone(settings)
	for i, setting := range settings {
		if key, value, _ := strings.Cut(setting, "="); !isPublic(key, value) {
			shown[i] = key + "=" + hidden
		}
	}
	return shown
}

// linkerX matches the linker's flag -X, with its NAME=VALUE if that is in the same word.
var linkerX = regexp.MustCompile(`(?s)(?:^|=)['"]?--?X['"]?(?:=(.*))?$`)

// linkerSettings returns each NAME=VALUE that flags give to -X, which is how a token gets into a binary.
func linkerSettings(flags []string) (settings []string) {
	var words []string
	for _, flag := range flags {
		words = append(words, splitGOFLAGS(flag)...)
	}
	for i, word := range words {
		if match := linkerX.FindStringSubmatch(word); match != nil && match[1] != "" {
			settings = append(settings, match[1])
		} else if match != nil && i+1 < len(words) {
			settings = append(settings, words[i+1])
		}
	}
	return settings
}

// ShownFlags returns build flags as they may be published.
func ShownFlags(flags []string) []string {
	shown, settings := slices.Clone(flags), linkerSettings(flags)
	slices.SortFunc(settings, longerFirst)
	for _, setting := range settings {
		name, _, _ := strings.Cut(setting, "=")
		for i := range shown {
			shown[i] = strings.ReplaceAll(shown[i], setting, name+"="+hidden)
		}
	}
	return shown
}

// longerFirst is the order in which to hide texts, as one may hold another.
func longerFirst(a, b string) int { return cmp.Compare(len(b), len(a)) }
