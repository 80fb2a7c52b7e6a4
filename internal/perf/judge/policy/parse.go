package policy

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/algolab/algolab/internal/plaintext"
)

// maxSize has room for a thousand rules.
const maxSize = 128 << 10

// Parse reads a policy file. An error starts with the name, and the line if one is at fault.
func Parse(name string, contents []byte) (*Policy, error) {
	if len(contents) > maxSize {
		return nil, fmt.Errorf("%s: the file has %d bytes, and a policy may have at most %d", name, len(contents), maxSize)
	}
	text, err := io.ReadAll(plaintext.NewReader(bytes.NewReader(contents)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// TOML allows CRLF, but would keep the CR in a command of several lines.
	top, err := readDocument(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	p := new(Policy)
	for _, v := range top {
		if err := p.set(v); err != nil {
			return nil, fmt.Errorf("%s:%w", name, err)
		}
	}
	return p, nil
}

func (p *Policy) set(v value) (err error) {
	switch v.key {
	case "threshold":
		p.Threshold, err = v.asThreshold()
	case "units":
		p.Units, err = v.asUnits()
	case "prepare":
		p.Prepare, err = v.asString()
	case "args":
		p.Args, err = v.asStrings()
	case "ignore":
		p.ignore, err = v.asGlobs()
	case "rule":
		err = p.addRules(v)
	default:
		err = v.errorf("unknown key %q; a policy has threshold, units, prepare, args, ignore and [[rule]]", v.key)
	}
	return err
}

func (p *Policy) addRules(v value) error {
	const advice = "start each rule with [[rule]]"
	if v.kind != unstable.Array {
		return v.errorf(advice)
	}
	for _, table := range v.children {
		if table.kind != unstable.Table && table.kind != unstable.InlineTable {
			return table.errorf(advice)
		}
		rule := Rule{Line: table.line}
		for _, setting := range table.children {
			if err := rule.set(setting); err != nil {
				return err
			}
		}
		if rule.Skip == (rule.Threshold != nil) {
			return table.errorf("a rule needs either a threshold or skip = true, and not both")
		}
		p.Rules = append(p.Rules, rule)
	}
	return nil
}

func (r *Rule) set(v value) (err error) {
	switch v.key {
	case "package":
		r.packages, err = parseString(v, parsePackagePattern)
	case "bench":
		r.bench, err = parseString(v, parseBenchPattern)
	case "unit":
		r.Unit, err = parseString(v, parseUnit)
	case "threshold":
		r.Threshold, err = v.asThreshold()
	case "skip":
		r.Skip, err = v.asBool()
	case "units", "prepare", "args", "ignore":
		err = v.errorf("a rule has package, bench, unit, threshold and skip; put %s above the first [[rule]]", v.key)
	default:
		err = v.errorf("unknown key %q; a rule has package, bench, unit, threshold and skip", v.key)
	}
	return err
}

func parseString[T any](v value, parse func(string) (T, error)) (parsed T, err error) {
	text, err := v.asString()
	if err != nil {
		return parsed, err
	}
	if parsed, err = parse(text); err != nil {
		return parsed, v.errorf("%s: %v", v.key, err)
	}
	return parsed, nil
}

// parseUnit returns "" for all.
func parseUnit(text string) (string, error) {
	switch units := ParseUnits([]string{text}); {
	case units == nil:
		return "", nil
	case len(units) == 1:
		return units[0], nil
	}
	return "", fmt.Errorf("%q is not one unit, such as allocs/op", text)
}

func (v value) asThreshold() (*float64, error) {
	if v.kind != unstable.String && v.kind != unstable.Integer && v.kind != unstable.Float {
		return nil, v.errorf(`threshold takes a percentage such as "5%%"`)
	}
	fraction, err := ParseThreshold(v.text)
	if err != nil {
		return nil, v.errorf("threshold %v", err)
	}
	return &fraction, nil
}

func (v value) asUnits() ([]string, error) {
	list, err := v.asStrings()
	if err != nil {
		return nil, err
	}
	units := ParseUnits(list)
	switch {
	case units == nil:
		return []string{"all"}, nil
	case len(units) == 0:
		return nil, v.errorf(`units takes a list such as ["ns/op", "allocs/op"], or ["all"]`)
	}
	return units, nil
}

// asGlobs also takes the spellings /docs, ./docs and docs/.
func (v value) asGlobs() ([]string, error) {
	globs, err := v.asStrings()
	for i, written := range globs {
		globs[i] = path.Clean(strings.TrimLeft(written, "/"))
		switch {
		case strings.HasPrefix(written, "!"):
			return nil, v.children[i].errorf("ignore takes no exceptions such as %q; list only what to ignore", written)
		case globs[i] == "." || leadsOut(globs[i]) || !doublestar.ValidatePattern(globs[i]):
			return nil, v.children[i].errorf("ignore takes globs from the repository's root, such as docs/**, not %q", written)
		}
	}
	return globs, err
}
