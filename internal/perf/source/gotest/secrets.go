package gotest

import (
	"cmp"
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

// minSecretLength keeps a value such as 1 from blotting out the digits of every message.
const minSecretLength = 4

// Redact hides the values of Env in what a build or a benchmark has printed. Each line of a value is hidden by itself.
func (o Options) Redact(output string) string {
	var secrets []string
	for _, setting := range o.Env {
		if key, value, _ := strings.Cut(setting, "="); !isPublic(key, value) {
			secrets = slices.AppendSeq(secrets, strings.Lines(value))
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may hold another
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) >= minSecretLength {
			output = strings.ReplaceAll(output, secret, hidden)
		}
	}
	return output
}
