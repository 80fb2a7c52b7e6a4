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
		{"GITHUB_TOKEN", "hunter22", "401 for hunter22", "401 for REDACTED"},
		{"PGPASSWORD", "hunter22", "hunter22", "REDACTED"},
		{"AWS_SECRET_ACCESS_KEY", "hunter22", "hunter22", "REDACTED"},
		{"DATABASE_URL", "postgres://me:hunter22@db/x", "dial postgres://me:hunter22@db/x", "dial postgres://me:REDACTED@db/x"},
		{"GOPROXY", "https://hunter22@example.com,direct", "hunter22", "REDACTED"},
		{"GOFLAGS", "'-ldflags=-X main.v=hunter22'", "v is hunter22", "v is REDACTED"},
		{"SHORT_URL", "redis://:abc@db", "abc at redis://:abc@db", "abc at redis://:REDACTED@db"},
		{"ESCAPED_URL", "redis://:hunter%4022@db", "hunter@22", "REDACTED"},
		{"QUERY_URL", "postgres://db/x?user=me&password=hunter22&ssl=on", "hunter22", "REDACTED"},
		{"STRIPE_KEY_PROD", "sk_0123456789abcdef", "sk_0123456789abcdef", "REDACTED"},
		{"SORT_KEY", "created_at_descending", "created_at_descending", "created_at_descending"},
		{"MOCK_SECRET", "test", "go test", "go test"},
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
		"(make PASS=REDACTED)", "echo API_KEY=REDACTED>.env", `curl -d '{"token": "REDACTED"}'`, "curl -H 'Authorization: REDACTED' x",
		"TOKEN=`cat file` make", `curl https://me:"$TOKEN"@example.com`, "openssl req -newkey rsa:2048 -key server.pem", "psql postgres://postgres@db",
		"go generate ./token ./parser", `fetch --token "$TOKEN" -key $KEY`, "fetch --no-auth -quiet -use-auth=false", "git clone ssh://git@example.com/x",
	} {
		command := strings.ReplaceAll(want, hidden, "hunter22")
		if got := NewRedactor(Options{Prepare: command}).Redact(command); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	flags := []string{"-scale", "5000", "-db.password", "a b; c", "-token=d e'f", "-url", "redis://:se@me@db", "-pass=test", "-test.short", "-db", "host=x password=pa$$word"}
	got := NewRedactor(Options{TestFlags: flags}).RedactFlags(flags)
	if want := "-scale 5000 -db.password REDACTED -token=REDACTED -url redis://:REDACTED@db -pass=REDACTED -test.short -db host=x password=REDACTED"; strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestNamesHideCredentialsAndStayApart(t *testing.T) {
	t.Setenv("READ_TOKEN", "0123456789abcdef")
	t.Setenv("DATABASE_URL", "postgres://me:postgres@db,postgres://me:other@db")
	redactor := NewRedactor(Options{Env: []string{"WRITE_TOKEN=fedcba9876543210", "PASSPHRASE=correct horse battery", "CORPUS=testdata/large.json"}})
	for name, want := range map[string]string{
		"Get/0123456789abcdef":             "Get/REDACTED.READ_TOKEN.1",
		"Get/fedcba9876543210":             "Get/REDACTED.WRITE_TOKEN.1",
		"Insert/postgres://me:postgres@db": "Insert/postgres://me:REDACTED.DATABASE_URL.1@db",
		"Insert/postgres://me:other@db":    "Insert/postgres://me:REDACTED.DATABASE_URL.2@db",
		"Get/correct_horse_battery":        "Get/REDACTED.PASSPHRASE.1",
		"Parse/testdata/large.json":        "Parse/testdata/large.json",
	} {
		o := newOutput("marker ", redactor)
		go fmt.Fprintf(o, "marker reached %q\n", name)
		if got := (<-o.events).reached; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPatternStopsBeforeAHiddenLevel(t *testing.T) {
	if got := Pattern("Get/db/REDACTED.TOKEN.1/n=1"); got != "^BenchmarkGet$/^db$" {
		t.Error(got)
	}
}
