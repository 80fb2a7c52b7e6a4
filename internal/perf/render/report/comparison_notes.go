package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// namer returns a function that names a benchmark as its rows do, with a GOMAXPROCS suffix only where they have one.
func (c Comparison) namer() func(results.ID) string {
	names, suffixes := map[results.ID]string{}, map[string]bool{}
	for _, row := range c.Rows {
		names[row.ID()] = row.Name
		suffixes[strings.TrimPrefix(row.Benchmark, row.Name)] = true
	}
	return func(id results.ID) string {
		if name, found := names[id]; found {
			return name
		}
		for suffix := range suffixes {
			id.Name = strings.TrimSuffix(id.Name, suffix)
		}
		return id.Name
	}
}

// byText has a line for each different text of some notes, with the benchmarks that have it.
func (c Comparison) byText(notes []results.Note, line func(kind results.NoteKind, names, text string) string) (lines []string) {
	var names ordered.Map[results.Note, []string]
	nameOf := c.namer()
	for _, note := range notes {
		name := nameOf(note.ID)
		if name == "" {
			name = note.Package
		}
		ordered.Append(&names, results.Note{Kind: note.Kind, Text: note.Text}, name)
	}
	for _, note := range names.Keys {
		lines = append(lines, line(note.Kind, joinedWithAnd(names.Get(note)), note.Text))
	}
	return lines
}

// warnings leaves out those that a row's own note repeats.
func (c Comparison) warnings() []string {
	onRows := map[results.Note]bool{}
	for _, row := range c.Rows {
		if row.Verdict == verdict.Skipped {
			onRows[results.Note{Kind: results.Skipped, ID: row.ID()}] = true
		}
		if row.Unit == results.Statements && row.Old != nil && row.New != nil {
			onRows[results.Note{Kind: results.Uncounted, ID: row.ID()}] = true
		}
	}
	shown := slices.DeleteFunc(slices.Clone(c.Warnings), func(n results.Note) bool { return onRows[results.Note{Kind: n.Kind, ID: n.ID}] })
	return c.byText(shown, func(kind results.NoteKind, names, text string) string {
		parts := slices.DeleteFunc([]string{fmt.Sprintf("warning (%s)", kind), names, text}, func(part string) bool { return part == "" })
		return strings.Join(parts, ": ")
	})
}

// choices says why a review measured what it did.
func (c Comparison) choices() []string {
	return c.byText(c.records(results.Chosen), func(_ results.NoteKind, names, text string) string { return "Chose " + names + ": " + text })
}

func (c Comparison) unaffected() []string {
	if len(c.records(results.Unaffected)) == 0 {
		return nil
	}
	return []string{"Not timed, as the change cannot affect them: " + counted(len(c.records(results.Unaffected)), "unaffected benchmark function")}
}

const notReached = "Not measured, as the run ended first"

// unreached names the benchmarks that the run ended before.
func (c Comparison) unreached() []string {
	named := slices.DeleteFunc(slices.Clone(c.Unmeasured), func(n results.Note) bool { return n.Name == "" })
	return c.byText(named, func(_ results.NoteKind, names, _ string) string {
		return notReached + ": " + names
	})
}

// A nameList is benchmarks that have no row, all of which a page lists.
type nameList struct {
	Title string
	Names []string
}

func (c Comparison) withoutRows() []nameList {
	lists := []nameList{
		{notReached, namesWithPackages(c.Unmeasured)},
		{"Not timed, as the change cannot affect them", namesWithPackages(c.records(results.Unaffected))},
	}
	return slices.DeleteFunc(lists, func(list nameList) bool { return len(list.Names) == 0 })
}

func namesWithPackages(notes []results.Note) (names []string) {
	for _, note := range notes {
		if note.Name != "" {
			names = append(names, strings.TrimSuffix(note.Name+" in "+note.Package, " in "))
		}
	}
	return names
}

func (c Comparison) uncovered() []string {
	if len(c.uncoveredFunctions()) == 0 {
		return nil
	}
	var names []string
	for _, f := range c.uncoveredFunctions() {
		names = append(names, f.String())
	}
	return []string{"Changed, and run by no benchmark: " + joinedWithAnd(names)}
}

// An explainedChange is the rows of one benchmark that moved the same way, with their causes.
type explainedChange struct {
	Rows     []*verdict.Row
	name     string
	Headline string
	Causes   []verdict.Cause
	Advice   string
	// sharedWith has the later benchmarks that the first cause also explains, and saidFor the earlier one that has some of the causes.
	sharedWith []string
	saidFor    string
	unsaid     []verdict.Cause
	// Link is the ID of the first row in a page.
	Link string
}

// maxCauses keeps the list short enough to be read.
const maxCauses = 4

// explained has the worst first. A review's has every row that is worse, even if no cause was looked for.
func (c Comparison) explained() (changes []explainedChange) {
	type direction struct {
		results.ID
		verdict.Verdict
	}
	var rows ordered.Map[direction, []*verdict.Row]
	for _, row := range c.worstFirst() {
		if len(row.Causes) > 0 || row.Advice != "" || c.Review != nil && row.Verdict == verdict.Worse && row.Gated {
			ordered.Append(&rows, direction{row.ID(), row.Verdict}, row)
		}
	}
	for _, group := range rows.Values {
		e := explainedChange{Rows: *group}
		slices.SortStableFunc(e.Rows, func(a, b *verdict.Row) int { return slices.Index(c.Rows, a) - slices.Index(c.Rows, b) })
		var phrases []string
		for _, row := range e.Rows {
			// Beside a gated row, one that is not mostly says the same again.
			if row.Gated || !e.Rows[0].Gated {
				phrases = append(phrases, changePhrase(row))
			}
			for _, cause := range row.Causes {
				if i := slices.IndexFunc(e.Causes, cause.IsLike); i >= 0 && len(cause.Text) > len(e.Causes[i].Text) {
					e.Causes[i] = cause // a row of allocations also says what its causes leave over
				} else if i < 0 && len(e.Causes) < maxCauses {
					e.Causes = append(e.Causes, cause)
				}
			}
		}
		e.name = c.distinctName(e.Rows[0])
		e.Headline, e.Advice = e.name+" "+joinedWithAnd(phrases), e.Rows[0].Advice
		if e.Rows[0].Accepted != "" {
			e.Headline += " (accepted)"
		}
		changes = append(changes, e.after(changes))
	}
	return changes
}

// distinctName adds the package to a row's name if another package has that name too.
func (c Comparison) distinctName(row *verdict.Row) string {
	if slices.ContainsFunc(c.Rows, func(other *verdict.Row) bool { return other.Name == row.Name && other.Package != row.Package }) {
		return row.Name + " in " + row.Package
	}
	return row.Name
}

// after leaves a cause that an earlier change has to that one, so that it is said once.
func (e explainedChange) after(earlier []explainedChange) explainedChange {
	for _, cause := range e.Causes {
		i := slices.IndexFunc(earlier, func(other explainedChange) bool {
			return other.Rows[0].Verdict == e.Rows[0].Verdict && cause.File != "" && slices.ContainsFunc(other.unsaid, cause.IsLike)
		})
		if i < 0 {
			e.unsaid = append(e.unsaid, cause)
			continue
		}
		if e.saidFor = cmp.Or(e.saidFor, earlier[i].name); cause.IsLike(earlier[i].unsaid[0]) {
			earlier[i].sharedWith = append(earlier[i].sharedWith, e.name)
		}
	}
	return e
}

func (e explainedChange) sentences() (sentences []string) {
	if e.saidFor != "" {
		sentences = append(sentences, "It shares a cause with "+e.saidFor+", above.")
	}
	for i, cause := range e.unsaid {
		if i == 0 && len(e.sharedWith) > 0 {
			cause.Text += " This is also a cause for " + joinedWithAnd(e.sharedWith) + "."
		}
		sentences = append(sentences, cause.Text)
	}
	if e.Advice != "" {
		sentences = append(sentences, e.Advice)
	}
	return sentences
}

// changePhrase follows a benchmark's name.
func changePhrase(row *verdict.Row) string {
	if row.Unit != results.Time || *row.Old <= 0 || *row.New <= 0 {
		return fmt.Sprintf("goes from %s to %s", units.Value(*row.Old, row.Unit), units.Labelled(*row.New, row.Unit))
	}
	// Below this factor, give the same percentage as the table. Above it, people think in factors.
	const leastFactor = 1.5
	switch ratio := *row.New / *row.Old; {
	case ratio >= leastFactor:
		return fmt.Sprintf("is %.1f× slower", ratio)
	case ratio <= 1/leastFactor:
		return fmt.Sprintf("is %.1f× faster", 1/ratio)
	case ratio < 1:
		return fmt.Sprintf("takes %.1f%% less time", 100*(1-ratio))
	default:
		return fmt.Sprintf("is %.1f%% slower", 100*(ratio-1))
	}
}
