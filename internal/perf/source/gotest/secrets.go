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

// linkerValue finds the value in the linker's flag -X NAME=VALUE, which is how a token gets into a binary.
var linkerValue = regexp.MustCompile(`-X[ =]+[^\s=]+=([^\s'"]+)`)

// ShownFlags returns build flags as they may be published.
// All that follows the linker's -X is hidden, as its quoting could mislead a finer rule.
func ShownFlags(flags []string) []string {
	shown := slices.Clone(flags)
	for i, flag := range flags {
		if before, _, found := strings.Cut(flag, "-X"); found {
			shown[i] = before + "-X " + hidden
		}
	}
	return shown
}

// minSecretLength keeps a value such as 1 from blotting out the digits of every message.
const minSecretLength = 4

// Redact hides the values of Env and of -X in what a build or a benchmark has printed. Each line of a value is hidden by itself.
func (o Options) Redact(output string) string {
	var secrets []string
	for _, setting := range o.Env {
		if key, value, _ := strings.Cut(setting, "="); !isPublic(key, value) {
			secrets = slices.AppendSeq(secrets, strings.Lines(value))
		}
	}
	for _, match := range linkerValue.FindAllStringSubmatch(strings.Join(slices.Concat(o.Flags, o.Env), " "), -1) {
		secrets = append(secrets, match[1])
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may hold another
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) >= minSecretLength {
			output = strings.ReplaceAll(output, secret, hidden)
		}
	}
	return output
}
