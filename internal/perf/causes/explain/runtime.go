package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// An activity is what a sample of CPU time went to.
type activity struct {
	kind verdict.CauseKind
	// subject starts a sentence.
	subject string
	// functions start the names of those that show it.
	functions []string
}

var (
	ownWork    = &activity{}
	collecting = &activity{verdict.Collector, "The garbage collector", []string{
		"runtime.gcBgMarkWorker", "runtime.gcAssistAlloc", "runtime.gcStart", "runtime.gcMark", "runtime.gcDrain", "runtime.bgsweep", "runtime.bgscavenge",
		"runtime.sweepone", "runtime.wbBufFlush", "runtime.gcWriteBarrier", "gcWriteBarrier", "runtime.bulkBarrier", "runtime._GC"}}
	growingStacks = &activity{verdict.Stack, "Growing goroutines' stacks", []string{"runtime.newstack", "runtime.morestack", "runtime.copystack"}}
	growingSlices = &activity{verdict.Allocation, "Growing slices", []string{"runtime.growslice"}}
	growingMaps   = &activity{verdict.Allocation, "Growing maps", []string{
		"internal/runtime/maps.(*table).rehash", "internal/runtime/maps.(*Map).growToTable", "runtime.hashGrow", "runtime.evacuate"}}
	allocating = &activity{verdict.Allocation, "Allocating", []string{"runtime.mallocgc", "runtime.newobject", "runtime.makeslice"}}
	locking    = &activity{verdict.Lock, "Taking and releasing locks", []string{"sync.(*Mutex).", "sync.(*RWMutex).", "internal/sync.(*Mutex)."}}
	calling    = &activity{verdict.Syscall, "Making system calls", []string{"syscall.Syscall", "syscall.RawSyscall", "syscall.syscall"}}

	// activities has the more particular first, as growing a slice also allocates, and allocating may help the collector.
	activities = []*activity{collecting, growingStacks, growingSlices, growingMaps, allocating, locking, calling}
)

func activityOf(stack []string) *activity {
	for _, a := range activities {
		for _, start := range a.functions {
			if slices.ContainsFunc(stack, func(function string) bool { return strings.HasPrefix(function, start) }) {
				return a
			}
		}
	}
	return ownWork
}

// servesAllocation reports whether more allocations would explain more of it.
func (a *activity) servesAllocation() bool { return a.kind == verdict.Allocation || a == collecting }

// runtimeFindings has one for each activity that takes more time, unless the allocations that were found explain that.
func (c comparison) runtimeFindings(r rise, allocatesMore bool) (findings []*finding) {
	for _, a := range activities {
		risen := r.of(a)
		if !risen.exceeds(minRise) || allocatesMore && a.servesAllocation() {
			continue
		}
		shares := []float64{100 * r.less.of(a).value / r.less.total, 100 * r.more.of(a).value / r.more.total}
		old, fresh := c.oldAndNew(shares[0], shares[1])
		f := &finding{kind: a.kind, weight: risen.value, text: fmt.Sprintf("%s went from %.0f%% to %.0f%% of the CPU time", a.subject, old, fresh)}
		// The collector works for the whole heap, and the line that it interrupts is innocent.
		if a != collecting {
			f.line = r.steepest(a, c.more.declarations...)
		}
		switch {
		case a == collecting:
			f.text += "." + c.blameAPointer(f)
		case a == growingStacks:
			f.text += "." + c.blameAFrameOrAGoroutine(f)
		case f.line != nil:
			f.text, f.edit = f.text+", above all at "+f.line.place()+".", f.line.likelyEdit()
		default:
			f.text += "."
		}
		if f.line == nil || f.edit == nil && !f.line.isEdited {
			f.edit = c.more.onlyEditThatRuns()
		}
		findings = append(findings, f)
	}
	return findings
}

// blameAPointer looks for a type that the collector must scan on this side alone. It returns a sentence, or "".
func (c comparison) blameAPointer(f *finding) string {
	for _, d := range c.changedTypes() {
		if d.symbol.HasPointers && !d.counterpart.symbol.HasPointers {
			f.line = d.firstEdit()
			return fmt.Sprintf(" The likely cause: %s %s holds a pointer (%s).", d.name, c.either("now", "no longer"), f.line.place())
		}
	}
	return ""
}

// blameAFrameOrAGoroutine returns a sentence, or "". A new goroutine starts with a small stack, and a larger frame fills one sooner.
func (c comparison) blameAFrameOrAGoroutine(f *finding) string {
	if l := c.more.mostRisen(startsAGoroutine); l != nil {
		f.line, f.edit = l, l.likelyEdit()
		return fmt.Sprintf(" The goroutine that %s %s, %s an operation, begins with a small stack.", l.place(), c.either("starts", "started"), times(l.runs()))
	}
	most, text := 0, ""
	for _, d := range c.more.declarations {
		if d.isFunction && d.hasSymbols() && d.calls() > 0 && d.symbol.Size-d.counterpart.symbol.Size > most {
			most, f.line, f.edit = d.symbol.Size-d.counterpart.symbol.Size, d.lines[0], d.lines[0].likelyEdit()
			text = fmt.Sprintf(" The frame of %s %s (%s).", d.name, d.describeSizes(), f.line.place())
		}
	}
	return text
}

var (
	startsAGoroutine = regexp.MustCompile(`(^|[{;] )go `)
	sleeps           = regexp.MustCompile(`\btime\.(Sleep|After|NewTimer|NewTicker|Tick)\(`)
	locks            = regexp.MustCompile(`\.R?Lock\(\)`)
	mayWait          = regexp.MustCompile(sleeps.String() + `|` + locks.String() + `|<-|^select \{|\.Wait\(`)
)

// mostRisen returns, of the repository's lines with such code, the one that runs more often by the most, or nil.
func (p *program) mostRisen(code *regexp.Regexp) (best *line) {
	for _, l := range p.linesThatRun(code) {
		if l.extraRuns() > 0 && (best == nil || l.extraRuns() > best.extraRuns()) {
			best = l
		}
	}
	return best
}

func (p *program) linesThatRun(code *regexp.Regexp) (lines []*line) {
	for _, d := range p.declarations {
		for _, l := range d.lines {
			if d.file.inRepository && l.runs() > 0 && code.MatchString(l.code) {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// waitFinding is for time off the CPU, which is in no profile of it. It is nil unless that is much of the change.
func (c comparison) waitFinding(ch change) *finding {
	if !ch.waits || ch.unit != results.Time || ch.cpu.more == nil || ch.cpu.less == nil {
		return nil
	}
	less, more := max(0, ch.less-ch.cpu.less.total), max(0, ch.more-ch.cpu.more.total)
	f := &finding{kind: verdict.Wait, weight: (more - less) / (ch.more - ch.less)}
	if f.weight < minRise {
		return nil
	}
	old, fresh := c.oldAndNew(less, more)
	f.text = fmt.Sprintf("The time that an operation waits, off the CPU, went from %s to %s.", units.Seconds(old/1e9), units.Seconds(fresh/1e9))
	// No profile shows a sleep, so the line is one that can wait and that an edit bears on.
	lines := c.more.linesThatRun(mayWait)
	slices.SortStableFunc(lines, func(a, b *line) int {
		return cmp.Or(trueFirst(a.isEdited || editedName(a) != nil, b.isEdited || editedName(b) != nil), trueFirst(a.likelyEdit() != nil, b.likelyEdit() != nil))
	})
	if len(lines) == 0 || len(lines) > 1 && lines[0].likelyEdit() == nil {
		f.edit = c.more.onlyEditThatRuns()
		return f
	}
	f.line, f.edit = lines[0], cmp.Or(lines[0].likelyEdit(), c.more.onlyEditThatRuns())
	verb := "can wait"
	if sleeps.MatchString(f.line.code) {
		verb = "sleeps"
	} else if locks.MatchString(f.line.code) {
		f.kind, verb = verdict.Lock, "takes a lock"
	}
	f.text += fmt.Sprintf(" The line at %s %s.", f.line.place(), verb)
	return f
}
