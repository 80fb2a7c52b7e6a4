package explain

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

func (d *declaration) hasSymbols() bool {
	return d.symbol != nil && d.counterpart != nil && d.counterpart.symbol != nil
}

// changedTypes returns those whose values are laid out otherwise than on the other side, the most grown first.
func (c comparison) changedTypes() (types []*declaration) {
	for _, d := range c.more.declarations {
		if !d.isFunction && d.hasSymbols() && (d.symbol.Size != d.counterpart.symbol.Size || d.symbol.HasPointers != d.counterpart.symbol.HasPointers) {
			types = append(types, d)
		}
	}
	growth := func(d *declaration) int { return d.symbol.Size - d.counterpart.symbol.Size }
	slices.SortStableFunc(types, func(a, b *declaration) int { return cmp.Compare(growth(b), growth(a)) })
	return types
}

// firstEdit returns the declaration's first line if only something that it contains was edited.
func (d *declaration) firstEdit() *line { return cmp.Or(d.lines[0].nearestEdit(), d.lines[0]) }

// describeSizes follows the name of a type or a frame.
func (d *declaration) describeSizes() string {
	old, fresh := d.counterpart.symbol.Size, d.symbol.Size
	if d.program.isOld {
		old, fresh = fresh, old
	}
	verb := "grew"
	if fresh < old {
		verb = "shrank"
	}
	return fmt.Sprintf("%s from %s to %s bytes", verb, number(float64(old)), number(float64(fresh)))
}

// words returns the names on the line, also where it is a signature or a field.
func (l *line) words() []string {
	return slices.DeleteFunc(strings.FieldsFunc(l.code, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }), token.IsKeyword)
}

func (d *declaration) words() (words []string) {
	for _, l := range d.lines {
		words = append(words, l.words()...)
	}
	return words
}

// handles goes by names. It reports whether a function names a type, or names a variable, a type or a function that does.
func (d *declaration) handles(of *declaration) bool {
	words := d.words()
	return slices.Contains(words, of.name) || slices.ContainsFunc(d.program.declarations, func(other *declaration) bool {
		name := other.name[strings.LastIndexByte(other.name, '.')+1:]
		return other.file.inRepository && slices.Contains(words, name) && slices.Contains(other.words(), of.name)
	})
}

// sizeFinding blames a dearer line, which runs as often as before, on a type of another size that its function handles. It may return nil.
func (c comparison) sizeFinding(dearer *line, weight float64) *finding {
	types := c.changedTypes()
	i := slices.IndexFunc(types, func(d *declaration) bool { return d.symbol.Size != d.counterpart.symbol.Size && dearer.in.handles(d) })
	if i < 0 {
		return nil
	}
	d := types[i]
	f := &finding{kind: verdict.Size, line: d.firstEdit(), functions: []*declaration{dearer.in}, weight: weight}
	f.text = fmt.Sprintf("%s %s (%s), and ", d.name, d.describeSizes(), f.line.place())
	if runs := cmp.Or(dearer.rangeBody, dearer).runs(); dearer.copies && c.more.isCounted && d.symbol.Size > d.counterpart.symbol.Size {
		f.text += fmt.Sprintf("%s copies it %s an operation.", dearer.place(), times(runs))
	} else {
		f.text += fmt.Sprintf("the time changed most at %s, in %s, which uses it.", dearer.place(), dearer.in.name)
	}
	return f
}
