package gotest

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyGosOwnSettingsAreShown(t *testing.T) {
	got := Shown([]string{"GOGC=200", "TOKEN=a=b", "GOPROXY=https://me:pass@example.com", "GOFLAGS=-mod=mod", "GOFLAGS=-ldflags=-X=main.key=k"})
	if want := "GOGC=200 TOKEN=REDACTED GOPROXY=REDACTED GOFLAGS=-mod=mod GOFLAGS=REDACTED"; strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestAValueThatABenchmarkPrintsIsHidden(t *testing.T) {
	options := Options{Env: []string{"USER=open", "DSN=open-sesame", "KEY=first\nsecond", "N=1", "GOGC=1000"}}
	const want = "1000: REDACTED REDACTED REDACTED"
	if got := options.Redact("1000: open-sesame first second"); got != want {
		t.Error(got)
	}
	// A long line is cut, which must not leave the start of a value.
	o := newOutput("marker", options.Redact)
	fmt.Fprintf(o, "panic: %sopen-sesame\n", strings.Repeat("x", 185))
	if got := o.explain(errEnded); !strings.HasSuffix(got, "xREDACTED") {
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
		shown := strings.Join(ShownFlags(flags), " ") + Options{Flags: flags}.Redact("a hunter2")
		if strings.Contains(shown, "hunter2") || !strings.Contains(shown, "main.token=REDACTED") || !strings.Contains(shown, harmless) {
			t.Errorf("%q is shown as %q", flags, shown)
		}
	}
}
