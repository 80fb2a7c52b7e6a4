package policy

import (
	"bytes"
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A value is a TOML value with its line, which decoding into a struct would lose.
type value struct {
	// key is the value's own key, or the key of the array that holds it.
	key  string
	line int
	kind unstable.Kind
	// text is a string's contents, or a number or boolean as it is written.
	text string
	// children are an array's items or a table's values.
	children []value
}

// A lineError says what is wrong on a line of the file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("%d: %s", e.line, e.message) }

func (v value) errorf(format string, args ...any) error {
	return &lineError{v.line, fmt.Sprintf(format, args...)}
}

// readDocument returns the values at the top of a file. Each [[name]] is an array of one table.
func readDocument(text []byte) (top []value, err error) {
	// The parser below checks only syntax. This also finds a key that is given twice.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		return nil, syntaxError(text, err)
	}
	lines := findLines(text)
	var parser unstable.Parser
	parser.Reset(text)
	table := &top
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			*table = append(*table, readKeyValue(lines, node))
			continue
		}
		header := readKey(lines, node)
		header.kind = unstable.Table
		if node.Kind == unstable.ArrayTable {
			top = append(top, value{key: header.key, line: header.line, kind: unstable.Array, children: []value{header}})
			table = &top[len(top)-1].children[0].children
		} else {
			top = append(top, header)
			table = &top[len(top)-1].children
		}
	}
	return top, parser.Error()
}

// syntaxError quotes the line, which shows up a character that an editor hides.
func syntaxError(text []byte, err error) error {
	line := 1
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decodeErr.Position()
	}
	lines := bytes.Split(text, []byte("\n"))
	quoted := lines[min(line, len(lines))-1]
	return &lineError{line, fmt.Sprintf("%s, in %.60q", strings.TrimPrefix(err.Error(), "toml: "), quoted)}
}

// lineStarts are the offsets of a file's lines. The parser's own Shape reads the file again for each value.
type lineStarts []int

func findLines(text []byte) (starts lineStarts) {
	offset := 0
	for line := range bytes.Lines(text) {
		starts = append(starts, offset)
		offset += len(line)
	}
	return starts
}

func (starts lineStarts) lineOf(node *unstable.Node) int {
	return sort.SearchInts(starts, int(node.Raw.Offset)+1)
}

// readKey returns a value with only its key and line.
func readKey(lines lineStarts, node *unstable.Node) (v value) {
	var parts []string
	for keys := node.Key(); keys.Next(); {
		parts = append(parts, string(keys.Node().Data))
		v.line = lines.lineOf(keys.Node())
	}
	v.key = strings.Join(parts, ".")
	return v
}

func readKeyValue(lines lineStarts, node *unstable.Node) value {
	return readValue(lines, node.Value(), readKey(lines, node))
}

func readValue(lines lineStarts, node *unstable.Node, v value) value {
	v.kind = node.Kind
	v.text = string(node.Data)
	if node.Raw.Length > 0 {
		v.line = lines.lineOf(node)
	}
	for children := node.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			v.children = append(v.children, readKeyValue(lines, child))
		} else {
			v.children = append(v.children, readValue(lines, child, value{key: v.key, line: v.line}))
		}
	}
	return v
}

func (v value) asString() (string, error) {
	if v.kind != unstable.String {
		return "", v.errorf("%s takes a string, in quotes", v.key)
	}
	return v.text, nil
}

func (v value) asBool() (bool, error) {
	if v.kind != unstable.Bool {
		return false, v.errorf("%s takes true or false, without quotes", v.key)
	}
	return v.text == "true", nil
}

func (v value) asStrings() ([]string, error) {
	if v.kind != unstable.Array {
		return nil, v.errorf(`%s takes a list of strings, as in ["a", "b"]`, v.key)
	}
	texts := make([]string, len(v.children))
	for i, item := range v.children {
		if item.kind != unstable.String {
			return nil, item.errorf("%s takes a list of strings, each in quotes", v.key)
		}
		texts[i] = item.text
	}
	return texts, nil
}
