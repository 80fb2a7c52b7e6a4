package rivals

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// maxPrinted is in characters. Nobody checks a longer value by eye, and the command to repeat it still gives it.
const maxPrinted = 4000

// goSource is %#v, except that it shows what a pointer points to.
func goSource[T any](value T) string {
	p := printer{budget: maxPrinted}
	text := p.print(reflect.ValueOf(&value).Elem())
	if short := fmt.Sprintf("%.*s", maxPrinted, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

type printer struct {
	// budget is how many more pointers may be followed.
	budget int
	// inside has the pointers that lead to what is being printed.
	inside []uintptr
}

func (p *printer) print(v reflect.Value) string {
	if v.Kind() == reflect.Interface && !v.IsNil() {
		return p.print(v.Elem())
	}
	plain := fmt.Sprintf("%#v", v)
	// That is how %#v shows the address of anything below the top.
	if !strings.Contains(plain, ")(0x") && v.Kind() != reflect.Pointer {
		return plain
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		return p.printPointer(v)
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, v.Type().Field(i).Name+":"+p.print(v.Field(i)))
		}
	case reflect.Slice, reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, p.print(element))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, p.print(key)+":"+p.print(value))
		}
		slices.Sort(parts)
	default:
		return plain
	}
	return v.Type().String() + "{" + strings.Join(parts, ", ") + "}"
}

func (p *printer) printPointer(v reflect.Value) string {
	p.budget--
	switch {
	case v.IsNil():
		return "nil"
	case slices.Contains(p.inside, v.Pointer()):
		return "nil /* a cycle */"
	case p.budget < 0:
		return "…"
	}
	p.inside = append(p.inside, v.Pointer())
	defer func() { p.inside = p.inside[:len(p.inside)-1] }()
	if v.Elem().Kind() == reflect.Struct {
		return "&" + p.print(v.Elem())
	}
	return "new(" + p.print(v.Elem()) + ")"
}
