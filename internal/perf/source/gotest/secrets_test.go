package gotest

import (
	"strings"
	"testing"
)

func TestOnlyGosOwnSettingsAreShown(t *testing.T) {
	got := Shown([]string{"GOGC=200", "TOKEN=a=b", "GOPROXY=https://me:pass@example.com", "GOFLAGS=-mod=mod", "GOFLAGS=-ldflags=-X=main.key=k"})
	if want := "GOGC=200 TOKEN=REDACTED GOPROXY=REDACTED GOFLAGS=-mod=mod GOFLAGS=REDACTED"; strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestAValueForTheLinkerIsHidden(t *testing.T) {
	const harmless = "-pgo=run-Xa1/cpu.pprof"
	for _, flags := range [][]string{
		{"-ldflags=-X=main.token=hunter2"}, {"-ldflags", "-s -X\tmain.token=hunter2 -w"}, {"-ldflags=all=-X 'main.token=a hunter2'"},
		{"-ldflags=-X", "main.token=hunter2"}, {"-ldflags=-X main.token='hunter2'"}, {`-ldflags="-X" "main.token=hunter2"`},
	} {
		flags = append(flags, harmless)
		shown := strings.Join(ShownFlags(flags), " ") + NewRedactor(Options{Flags: flags}).Redact("a hunter2")
		if strings.Contains(shown, "hunter2") || !strings.Contains(shown, "main.token=REDACTED") || !strings.Contains(shown, harmless) {
			t.Errorf("%q is shown as %q", flags, shown)
		}
	}
}
