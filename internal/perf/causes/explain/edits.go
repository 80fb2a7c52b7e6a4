package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// newPrograms returns the old side and the new, with their declarations and lines matched.
// Declarations are matched by name, so one that moved to another file is not edited.
func newPrograms(oldFacts, newFacts facts) (old, fresh *program) {
	// What only one side knows would all seem new.
	if oldFacts.count == nil || newFacts.count == nil {
		oldFacts.count, newFacts.count = nil, nil
	}
	if len(oldFacts.decisions) == 0 || len(newFacts.decisions) == 0 {
		oldFacts.decisions, newFacts.decisions = nil, nil
	}
	if len(oldFacts.symbols) == 0 || len(newFacts.symbols) == 0 {
		oldFacts.symbols, newFacts.symbols = nil, nil
	}
	old, fresh = newProgram(oldFacts), newProgram(newFacts)
	old.isOld, old.other, fresh.other = true, fresh, old

	type key struct{ importPath, name string }
	unmatched := map[key][]*declaration{} // a package can have several of init and of _
	for _, d := range old.declarations {
		k := key{d.file.importPath, d.qualifiedName()}
		unmatched[k] = append(unmatched[k], d)
	}
	for _, d := range fresh.declarations {
		k := key{d.file.importPath, d.qualifiedName()}
		if same := unmatched[k]; len(same) > 0 {
			unmatched[k] = same[1:]
			d.counterpart, same[0].counterpart = same[0], d
			matchLines(same[0].lines, d.lines)
		}
	}
	old.noteEdits()
	fresh.noteEdits()
	return old, fresh
}

func matchLines(old, fresh []*line) {
	pair := func(a, b *line) { a.counterpart, b.counterpart = b, a }
	hunks := lcs.DiffLines(codeOf(old), codeOf(fresh))
	var removed, added []*line
	for _, hunk := range hunks {
		removed = append(removed, old[hunk.Start:hunk.End]...)
		added = append(added, fresh[hunk.ReplStart:hunk.ReplEnd]...)
	}
	for _, l := range slices.Concat(removed, added) {
		l.isEdited = true
	}
	kept := unedited(fresh)
	for i, l := range unedited(old) {
		pair(l, kept[i])
	}
	// A line that moved within its function keeps its decisions, though the move is an edit.
	byCode := map[string][]*line{}
	for _, l := range removed {
		byCode[l.code] = append(byCode[l.code], l)
	}
	for _, l := range added {
		if same := byCode[l.code]; len(same) > 0 {
			pair(same[0], l)
			byCode[l.code] = same[1:]
		}
	}
	for _, hunk := range hunks {
		replacements := unpaired(fresh[hunk.ReplStart:hunk.ReplEnd])
		for i, l := range unpaired(old[hunk.Start:hunk.End]) {
			if i < len(replacements) {
				pair(l, replacements[i])
			}
		}
	}
}

func codeOf(lines []*line) (code []string) {
	for _, l := range lines {
		code = append(code, l.code)
	}
	return code
}

func unedited(lines []*line) []*line {
	return slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return l.isEdited })
}

func unpaired(lines []*line) []*line {
	return slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return l.counterpart != nil })
}

func (p *program) noteEdits() {
	for _, d := range p.declarations {
		for _, l := range d.lines {
			// Outside the repository a file is read only if it runs, so it may merely be missing from the other side.
			if d.counterpart == nil && d.file.inRepository {
				l.isEdited = true
			}
			if l.isEdited && !d.isFunction && d.counterpart != nil {
				field, _, _ := strings.Cut(l.code, " ")
				p.editedNames[field] = l
				p.editedNames[d.qualifiedName()] = cmp.Or(p.editedNames[d.qualifiedName()], l)
			}
		}
	}
}

// nearestEdit returns the edited line of the declaration, on either side, that is closest before a line, or else after it.
// It is nil if there is none.
func (l *line) nearestEdit() *line {
	var nearest *line
	for _, other := range l.in.lines {
		edit := other.editAt()
		if edit != nil && (nearest == nil || other.number <= l.number) {
			nearest = edit
		}
	}
	return nearest
}

// editAt returns the line if it is edited, or else one just before its counterpart that this side lacks, or nil.
func (l *line) editAt() *line {
	if l.isEdited && l.code != "}" {
		return l
	}
	if l.counterpart == nil {
		return nil
	}
	others := l.counterpart.in.lines
	var first *line
	for i := slices.Index(others, l.counterpart) - 1; i >= 0 && others[i].counterpart == nil; i-- {
		first = others[i]
	}
	return first
}

// editedName returns the edit of a constant, variable, type or field that one of the lines names, or nil.
func editedName(lines ...*line) *line {
	for _, l := range lines {
		for _, id := range l.names {
			for _, key := range id.keys(l.in.pkg) {
				// A library cannot name a field of the repository's.
				if edit := l.in.program.editedNames[key]; edit != nil && edit.in.file.inRepository == l.in.file.inRepository {
					return edit
				}
			}
		}
	}
	return nil
}

// likelyEdit returns the edit that most likely changed what a line does, or nil.
func (l *line) likelyEdit() *line {
	if l.isEdited {
		return l
	}
	return cmp.Or(editedName(l), l.nearestEdit(), editedName(l.in.lines...))
}

// editsThatRun returns a likely edit for each function that the benchmark runs, without repeats.
func (p *program) editsThatRun() (edits []*line) {
	for _, d := range p.declarations {
		if d.calls() == 0 {
			continue
		}
		if edit := d.lines[0].likelyEdit(); edit != nil && !slices.Contains(edits, edit) {
			edits = append(edits, edit)
		}
	}
	return edits
}

// onlyEditThatRuns is nil if there are several. An edit can act through data, as a worse hash makes a table probe more.
func (p *program) onlyEditThatRuns() *line {
	if edits := p.editsThatRun(); len(edits) == 1 {
		return edits[0]
	}
	return nil
}
