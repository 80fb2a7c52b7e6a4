package flame

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A functionCost is what a function took by itself, and in total with its callees.
type functionCost struct {
	name        string
	self, total cost
	// blame is its own cost plus the cost of the library code that it calls.
	blame cost
	lines map[lineKey]*lineCost
}

// A lineCost is what a line took by itself, and in total with what it calls.
type lineCost struct {
	function    string
	file        string
	number      [2]int // on each side, or 0 where that side lacks the line
	text        string
	facts       Facts // on the new side
	self, total cost
	// blame is the cost of the stacks whose culprit the line is.
	blame cost
}

// A lineKey identifies a line within its function, on both sides of a diff.
// An edit moves lines, so the key is the text where that is known.
type lineKey struct {
	file   string
	text   string
	repeat int // how many earlier lines have the same text
	offset int // from the function's first line, if there is no text
}

// costs returns every function of the graph, by name.
func (g Graph) costs() map[string]*functionCost {
	functions := map[string]*functionCost{}
	unreadable := g.placesWithoutSource()
	for i, side := range g.sides {
		lines := lineIndex{side: i, excerpts: side.excerpts, unreadable: unreadable, functions: functions, byFrame: map[*frame]*lineCost{}}
		for _, s := range side.stacks {
			value := g.cost(i, s)
			// Recursion repeats functions and lines in a stack, and each counts once.
			counted := map[*cost]bool{}
			for _, f := range s.frames {
				line := lines.of(f)
				counted[&line.total] = true
				counted[&functions[f.Function].total] = true
			}
			for total := range counted {
				total.add(value)
			}
			functions[s.leaf().Function].self.add(value)
			functions[s.culpritFunction()].blame.add(value)
			lines.of(s.leaf()).self.add(value)
			lines.of(s.culprit()).blame.add(value)
		}
	}
	return functions
}

// placesWithoutSource returns the functions that ran on a side that lacks their source.
func (g Graph) placesWithoutSource() map[place]bool {
	places := map[place]bool{}
	for _, side := range g.sides {
		for _, s := range side.stacks {
			for _, f := range s.frames {
				if _, known := side.excerpts[f.place]; !known {
					places[f.place] = true
				}
			}
		}
	}
	return places
}

// A lineIndex finds the costs of one side's lines, and adds them on first sight.
type lineIndex struct {
	side       int
	excerpts   map[place]excerpt
	unreadable map[place]bool
	functions  map[string]*functionCost
	byFrame    map[*frame]*lineCost
}

func (index lineIndex) of(f *frame) *lineCost {
	if line := index.byFrame[f]; line != nil {
		return line
	}
	if index.functions[f.Function] == nil {
		index.functions[f.Function] = &functionCost{name: f.Function, lines: map[lineKey]*lineCost{}}
	}
	source := index.excerpts[f.place].Lines
	repeats := map[string]int{}
	for _, number := range slices.Sorted(maps.Keys(source)) {
		text := strings.TrimSpace(source[number])
		line := index.add(f, number, lineKey{file: f.File, text: text, repeat: repeats[text] + 1})
		repeats[text]++
		if number == f.line {
			index.byFrame[f] = line
		}
	}
	if index.byFrame[f] == nil {
		index.byFrame[f] = index.add(f, f.line, lineKey{file: f.File, offset: f.line - f.functionLine})
	}
	return index.byFrame[f]
}

// add enters a line of the frame's function.
func (index lineIndex) add(f *frame, number int, key lineKey) *lineCost {
	if index.unreadable[f.place] {
		key = lineKey{file: f.File, offset: number - f.functionLine}
	}
	lines := index.functions[f.Function].lines
	if lines[key] == nil {
		lines[key] = &lineCost{function: f.Function, file: f.File, text: index.excerpts[f.place].Lines[number]}
	}
	lines[key].number[index.side] = number
	if index.side == newSide {
		lines[key].facts = index.excerpts[f.place].Facts[number]
	}
	return lines[key]
}

// onlyOld reports whether the line is known only from the old side of a diff.
func (l *lineCost) onlyOld() bool { return l.number[newSide] == 0 && l.number[oldSide] > 0 }

func (l *lineCost) shownNumber() int { return cmp.Or(l.number[newSide], l.number[oldSide]) }

// position is the line's file and number, as in "flood.go:63".
func (l *lineCost) position() string {
	position := printable(baseName(l.file)) + ":" + strconv.Itoa(l.shownNumber())
	if l.onlyOld() {
		return position + " (old)"
	}
	return position
}

// compareLines orders lines as in their files, with those of the old side last.
func compareLines(a, b *lineCost) int {
	if a.onlyOld() != b.onlyOld() {
		return cmp.Compare(b.number[newSide], a.number[newSide])
	}
	return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.shownNumber(), b.shownNumber()), cmp.Compare(a.function, b.function))
}
