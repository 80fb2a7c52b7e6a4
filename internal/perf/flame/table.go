package flame

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

const tableRows = 10

// A cost is what a function took itself and with its callees, on each side of a graph.
type cost struct {
	name       string
	self, with [2]float64
}

func (c *cost) change() float64 { return c.self[0] - c.self[1] }

// costs returns the total, and the functions that took most or changed most.
func (g Graph) costs() (total cost, functions []*cost) {
	byName := map[string]*cost{}
	for i, side := range g.sides {
		for _, sample := range side.data.Sample {
			value, stack := g.value(side, sample), Stack(sample)
			total.self[i] += value
			for depth, name := range stack {
				if byName[name] == nil {
					byName[name] = &cost{name: name}
				}
				if depth == 0 {
					byName[name].self[i] += value
				}
				if slices.Index(stack, name) == depth {
					byName[name].with[i] += value
				}
			}
		}
	}
	functions = slices.SortedFunc(maps.Values(byName), func(a, b *cost) int {
		return cmp.Or(cmp.Compare(math.Abs(b.change()), math.Abs(a.change())), strings.Compare(a.name, b.name))
	})
	total.name, total.with = "(total)", total.self
	return total, slices.DeleteFunc(functions, func(c *cost) bool { return c.change() == 0 })
}

// table returns a heading and rows: the hottest functions, or those that gained and lost.
func (g Graph) table() [][]string {
	total, functions := g.costs()
	if !g.isDiff() {
		rows := [][]string{{"self", "share", "with callees", "function"}}
		for _, c := range functions[:min(len(functions), tableRows)] {
			rows = append(rows, []string{g.format(c.self[0]), fmt.Sprintf("%.1f%%", 100*c.self[0]/total.self[0]), g.format(c.with[0]), shorten(c.name)})
		}
		return rows
	}
	rows := [][]string{{"change", "base", "new", "function"}}
	add := func(c *cost, verb string) {
		rows = append(rows, []string{verb + " " + g.format(math.Abs(c.change())), g.format(c.self[1]), g.format(c.self[0]), shorten(c.name)})
	}
	for _, verb := range []string{"gained", "lost"} {
		matches := func(c *cost) bool { return c.change() >= 0 == (verb == "gained") }
		if matches(&total) {
			add(&total, verb)
		}
		listed := 0
		for _, c := range functions {
			if matches(c) && listed < tableRows/2 {
				add(c, verb)
				listed++
			}
		}
	}
	return rows
}

// shorten drops the folders of a function's package, and its type arguments.
func shorten(name string) string {
	if open, end := strings.IndexByte(name, '['), strings.LastIndexByte(name, ']'); 0 < open && open < end && strings.Contains(name[open:end], "/") {
		name = name[:open] + "[…]" + name[end+1:]
	}
	path := name[:strings.IndexAny(name+"(", "([<")]
	return printable(name[strings.LastIndexByte(path, '/')+1:])
}

// Text returns the graph's title and table for a terminal.
func (g Graph) Text() string {
	var out strings.Builder
	fmt.Fprintln(&out, printable(g.Title()))
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, row := range g.table() {
		fmt.Fprintf(columns, "%s\t  %s\n", strings.Join(row[:3], "\t"), row[3])
	}
	columns.Flush()
	return out.String()
}
