package gotest

import (
	"fmt"
	"strings"
	"testing"
)

func TestAValueThatABenchmarkPrintsIsHidden(t *testing.T) {
	redactor := NewRedactor(Options{Env: []string{"USER=open", "DSN=open-sesame", "KEY=first\nsecond", "N=1", "GOGC=1000"}})
	const want = "1000: REDACTED REDACTED REDACTED"
	if got := redactor.Redact("1000: open-sesame first second"); got != want {
		t.Error(got)
	}
	// A long line is cut, which must not leave the start of a value.
	o := newOutput("marker", redactor)
	fmt.Fprintf(o, "panic: %sopen-sesame\n", strings.Repeat("x", 185))
	if got := o.explain(errEnded); !strings.HasSuffix(got, "xREDACTED") {
		t.Error(got)
	}
}

func TestInheritedCredentialsAreHidden(t *testing.T) {
	for _, test := range []struct{ key, value, printed, want string }{
		{"GITHUB_TOKEN", "hunter2", "401 for hunter2", "401 for REDACTED"},
		{"PGPASSWORD", "hunter2", "hunter2", "REDACTED"},
		{"AWS_SECRET_ACCESS_KEY", "hunter2", "hunter2", "REDACTED"},
		{"DATABASE_URL", "postgres://me:hunter2@db/x", "dial postgres://me:hunter2@db/x", "dial postgres://me:REDACTED@db/x"},
		{"GOPROXY", "https://hunter2@example.com,direct", "hunter2", "REDACTED"},
		{"GOFLAGS", "'-ldflags=-X main.v=hunter2'", "v is hunter2", "v is REDACTED"},
		{"USE_AUTH", "true", "got true", "got true"},
		{"TOKENIZER", "fast", "too fast", "too fast"},
	} {
		t.Run(test.key, func(t *testing.T) {
			t.Setenv(test.key, test.value)
			if got := NewRedactor(Options{}).Redact(test.printed); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestCredentialsInACommandAreHidden(t *testing.T) {
	for _, want := range []string{
		"fetch --token REDACTED && make", "API_KEY=REDACTED; make", "fetch -apiKey='REDACTED'", `fetch --password "REDACTED"`,
		"curl -H 'Authorization: Bearer REDACTED' x", "curl -H 'PRIVATE-TOKEN: REDACTED' x", "git clone https://me:REDACTED@example.com/x",
		"go generate ./token ./parser", `fetch --token "$TOKEN" -key $KEY`, "fetch --no-auth -quiet -use-auth=false", "git clone ssh://git@example.com/x",
	} {
		command := strings.ReplaceAll(want, hidden, "hunter2")
		if got := NewRedactor(Options{}, command).Redact(command); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	flags := []string{"-scale", "5000", "-db.password", "a b; c", "-token=d e'f", "-url", "redis://:sesame@db"}
	got := NewRedactor(Options{TestFlags: flags}).RedactAll(flags)
	if want := "-scale 5000 -db.password REDACTED -token=REDACTED -url redis://:REDACTED@db"; strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestNamesHideCredentialsAndStayApart(t *testing.T) {
	t.Setenv("READ_TOKEN", "0123456789abcdef")
	t.Setenv("DATABASE_URL", "postgres://me:postgres@db")
	redactor := NewRedactor(Options{Env: []string{"WRITE_TOKEN=fedcba9876543210", "CORPUS=testdata/large.json"}})
	for name, want := range map[string]string{
		"Get/0123456789abcdef":             "Get/$READ_TOKEN",
		"Get/fedcba9876543210":             "Get/$WRITE_TOKEN",
		"Insert/postgres://me:postgres@db": "Insert/postgres://me:$DATABASE_URL@db",
		"Parse/testdata/large.json":        "Parse/testdata/large.json",
	} {
		o := newOutput("marker ", redactor)
		go fmt.Fprintf(o, "marker reached %q\n", name)
		if got := (<-o.events).reached; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
