package policy

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const example = `threshold = "5%"
units = ["sec/op", "B/op"] # a comment
prepare = """
go generate
echo é"""
args = ["-size", "3"]
ignore = ["docs/**", "README.md", "**/*.png", "/site/", "./a/*.{md,txt}"]

[[rule]]
package = "./codec/..."
threshold = 10

[[rule]]
package = "example.com/m/codec"
bench = "Decode"
unit = "allocs/op"
threshold = "0%"

[[rule]]
bench = "Sort/n=10$"
skip = true
`

func mustParse(t *testing.T, text string) *Policy {
	t.Helper()
	p, err := Parse(FileName, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSettings(t *testing.T) {
	p := mustParse(t, example)
	if got := fmt.Sprintf("%v %q %q %q", *p.Threshold, p.Units, p.Prepare, p.Args); got != `0.05 ["ns/op" "B/op"] "go generate\necho é" ["-size" "3"]` {
		t.Error(got)
	}
	if len(p.Rules) != 3 || *p.Rules[0].Threshold != 0.1 || *p.Rules[1].Threshold != 0 || p.Rules[1].Unit != "allocs/op" || !p.Rules[2].Skip {
		t.Errorf("%+v", p.Rules)
	}
	if p := mustParse(t, "# nothing\n"); !reflect.DeepEqual(p, new(Policy)) {
		t.Errorf("%+v", p)
	}
	if p := mustParse(t, "units = ['all']\nrule = [\n{skip = true},\n{threshold = 2.5, unit = 'all'}]"); !slices.Equal(p.Units, []string{"all"}) || p.Rules[1].Line != 4 || p.Rules[1].Unit != "" {
		t.Errorf("%+v", p)
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	windows := strings.ReplaceAll(example, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"CRLF": windows, "BOM": "\ufeff" + example, "UTF-16": wide} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, mustParse(t, example)) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestErrorsGiveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ntreshold = '5%'":                    `p:2: unknown key "treshold"`,
		"\nThreshold = '5%'":                   `p:2: unknown key "Threshold"`,
		"\nthreshold.a = 1":                    `p:2: unknown key "threshold.a"`,
		"\n[[rules]]":                          `p:2: unknown key "rules"`,
		"\n[rule]\nskip = true":                "p:2: start each rule with [[rule]]",
		"\nrule = [1]":                         "p:2: start each rule with [[rule]]",
		"\nthreshold = 5%":                     "p:2: ",
		"prepare = ''\nprepare = ''":           "p:2: ",
		"\nthreshold = 0.05":                   `p:2: threshold takes a percentage such as 5%, not "0.05"`,
		"\nargs =\u00a0[]":                     `p:2: unexpected character U+00C2 'Â' at start of value, in "args =\u00a0[]"`,
		"args = [\n":                           "p:",
		"\nthreshold = true":                   "p:2: threshold takes",
		"\nunits = []":                         "p:2: units takes",
		"\nunits = ['']":                       "p:2: units takes",
		"\nunits = 'ns/op'":                    "p:2: units takes a list",
		"\nprepare = ['make']":                 "p:2: prepare takes a string",
		"args = [\n'-size',\n3]":               "p:3: args takes a list of strings",
		"ignore = [\n'a',\n'[']":               "p:3: ignore takes globs",
		"\nignore = ['']":                      "p:2: ignore takes globs",
		"\nignore = ['../a']":                  "p:2: ignore takes globs",
		"\nignore = ['!a']":                    "p:2: ignore takes no exceptions",
		"\n[[rule]]\nbench = 'A'":              "p:2: a rule needs either",
		"\n[[rule]]\nskip = false":             "p:2: a rule needs either",
		"[[rule]]\nskip = true\nthreshold = 1": "p:1: a rule needs either",
		"[[rule]]\nskip = 'true'":              "p:2: skip takes true or false",
		"[[rule]]\nbench = 'A/('":              "p:2: bench: error parsing regexp",
		"[[rule]]\nbench = ''":                 "p:2: bench: the regular expression is empty",
		"[[rule]]\npackage = './a/*'":          "p:2: package: ",
		"[[rule]]\npackage = '../a'":           "p:2: package: ",
		"[[rule]]\nunit = 'B/op,ns/op'":        "p:2: unit: ",
		"[[rule]]\nname = 'A'":                 `p:2: unknown key "name"`,
		"[[rule]]\nignore = []":                "p:2: a rule has",
		strings.Repeat("\n", maxSize+1):        "p: the file has 131073 bytes",
	} {
		if _, err := Parse("p", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.50q: %v", text, err)
		}
	}
}

func TestIgnores(t *testing.T) {
	p := mustParse(t, example)
	for name, want := range map[string]bool{
		"docs/a/b.md": true, "README.md": true, "a.png": true, "x/y/a.png": true, "site/a/b": true, "a/b.txt": true,
		"docs.go": false, "x/README.md": false, "x/docs/a": false, "a/b/c.txt": false, ".": false,
	} {
		if p.Ignores(name) != want || new(Policy).Ignores(name) {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestTheLastMatchingRuleWins(t *testing.T) {
	p := mustParse(t, example)
	for row, wantLine := range map[Row]int{
		{Dir: "./codec", Package: "example.com/m/codec", Name: "Decode/small", Unit: "allocs/op"}: 13,
		{Dir: "./codec", Package: "example.com/m/codec", Name: "Decode", Unit: "ns/op"}:           9,
		{Dir: "./codec", Package: "example.com/m/codec", Name: "Decode"}:                          9,
		{Dir: "./codec/x", Package: "example.com/m/codec/x", Name: "Decode", Unit: "allocs/op"}:   9,
		{Dir: "./codec", Name: "Sort/n=10", Unit: "ns/op"}:                                        19,
		{Dir: ".", Name: "Sort/n=100", Unit: "ns/op"}:                                             0,
		{Dir: ".", Name: "Sort", AnyBelow: true}:                                                  0,
	} {
		if rule, found := p.RuleFor(row); rule.Line != wantLine || found != (wantLine > 0) {
			t.Errorf("%+v has the rule on line %d, want %d", row, rule.Line, wantLine)
		}
	}
}

func TestALaterRuleUndoesASkip(t *testing.T) {
	const skip = `{bench = "X", skip = true}`
	for rules, want := range map[string]bool{
		skip:                                    true,
		skip + `, {bench = "Y", threshold = 1}`: true,
		`{bench = "X", threshold = 1}, ` + skip: true,
		skip + `, {bench = "X", unit = "allocs/op", threshold = 1}`: false,
		skip + `, {bench = "X/small", threshold = 1}`:               false,
		`{bench = "X/small", skip = true}`:                          false,
		`{bench = "X", unit = "B/op", skip = true}`:                 false,
	} {
		if mustParse(t, "rule = ["+rules+"]").Skips(Row{Name: "X", AnyBelow: true}) != want {
			t.Errorf("%s: not %t", rules, want)
		}
	}
}

func TestUnmatched(t *testing.T) {
	p := mustParse(t, example)
	for row, want := range map[Row][]int{
		{Dir: "./codec", Package: "example.com/m/codec", Name: "Decode"}:                {19},
		{Dir: "./codec", Package: "example.com/m/codec", Name: "Decode", Unit: "ns/op"}: {13, 19},
		{Dir: ".", Name: "Sort", AnyBelow: true}:                                        {9, 13},
		{Dir: ".", Name: "Sort"}:                                                        {9, 13, 19},
		{Dir: ".", Name: "Other", AnyBelow: true}:                                       {9, 13, 19},
	} {
		var lines []int
		for _, rule := range p.Unmatched([]Row{row}) {
			lines = append(lines, rule.Line)
		}
		if !slices.Equal(lines, want) {
			t.Errorf("%+v leaves the rules on lines %v", row, lines)
		}
	}
}

func TestPackagePatterns(t *testing.T) {
	for text, want := range map[string]string{
		".": ".", "./": ".", "./...": ". ./a ./a/b ./ab", "./a": "./a", "./a/": "./a", "./a/...": "./a ./a/b", "./a...": "./a ./a/b ./ab",
		"./.../b": "./a/b", "m.com/a/...": "./a ./a/b", "m.com": ".", "...": ". ./a ./a/b ./ab", "a": "", "m.c.m": "",
	} {
		pattern, err := parsePackagePattern(text)
		if err != nil {
			t.Fatal(err)
		}
		dirs := slices.DeleteFunc([]string{".", "./a", "./a/b", "./ab"}, func(dir string) bool {
			return !pattern.matches(Row{Dir: dir, Package: "m.com" + dir[1:]})
		})
		if got := strings.Join(dirs, " "); got != want {
			t.Errorf("%s matches %q", text, got)
		}
	}
}

func TestBenchPatterns(t *testing.T) {
	for text, want := range map[string]string{
		"A": "A AB/x AB/y_z", "^A": "", "^BenchmarkA$": "A", "A/x": "AB/x", "/x": "AB/x C/x/1", "A/y z": "AB/y_z", "x": "",
		"A/x|C": "AB/x C/x/1", "(A|C)/x": "AB/x C/x/1", "[/C]": "C/x/1", "[(]|C": "C/x/1", `B\/x`: "", "C//1": "C/x/1",
	} {
		pattern, err := parseBenchPattern(text)
		if err != nil {
			t.Fatal(err)
		}
		names := slices.DeleteFunc([]string{"A", "AB/x", "AB/y_z", "C/x/1"}, func(name string) bool { return !pattern.matches(name, false) })
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s matches %q", text, got)
		}
	}
}

func TestAcceptance(t *testing.T) {
	a, err := ParseAcceptance(" Sum$/large\tit now  checks its input\r\n")
	if err != nil || a != (Acceptance{"Sum$/large", "it now  checks its input"}) {
		t.Fatal(a, err)
	}
	sum := Row{Name: "Sum"}
	if !a.Matches(Row{Name: "Sum/large"}) || !a.Matches(Row{Name: "Sum", AnyBelow: true}) ||
		a.Matches(Row{Name: "Sum/small"}) || a.Matches(sum) || (Acceptance{}).Matches(sum) {
		t.Error("it matches the wrong benchmarks")
	}
	for _, value := range []string{"", "Sum", "Sum  ", "Sum( a reason"} {
		if _, err := ParseAcceptance(value); err == nil || !strings.Contains(err.Error(), AcceptKey) {
			t.Errorf("%q: %v", value, err)
		}
	}
}

func TestATrailerMatchesWholeLevels(t *testing.T) {
	for pattern, names := range map[string]map[string]bool{
		"Sum":           {"Sum": true, "Sum/n=10": true, "Summary": false, "CheckSum": false},
		"^BenchmarkSum": {"Sum": true, "Summary": false},
		"Sum/n=1":       {"Sum/n=1": true, "Sum/n=10": false},
		"Sum.*|Add":     {"Summary": true, "Add": true, "AddAll": false},
	} {
		for name, want := range names {
			if (Acceptance{Pattern: pattern}).Matches(Row{Name: name}) != want {
				t.Errorf("%s accepts %s: %v", pattern, name, !want)
			}
		}
	}
	for _, name := range []string{"", "Sub/(odd)_[name|", "Route//users/"} {
		a, err := ParseAcceptance(strings.TrimPrefix(Trailer(name), AcceptKey+":"))
		if err != nil || !a.Matches(Row{Name: name}) || a.Matches(Row{Name: name + "x"}) {
			t.Errorf("%s: %v", Trailer(name), err)
		}
	}
}

func TestThresholdsAndUnits(t *testing.T) {
	for text, want := range map[string]float64{"5%": 0.05, "5": 0.05, "0": 0, "0.5%": 0.005} {
		if got, err := ParseThreshold(text); err != nil || got != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "%", "0.05", "-1%", "NaN", "Inf%", "five"} {
		if _, err := ParseThreshold(text); err == nil {
			t.Errorf("%q is a threshold", text)
		}
	}
	for list, want := range map[string][]string{"sec/op, B/s B/op": {"ns/op", "MB/s", "B/op"}, "B/op,all": nil, ",": {}} {
		if got := ParseUnits([]string{list}); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %#v", list, got)
		}
	}
}
