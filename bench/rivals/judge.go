package rivals

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"
)

// A judge runs a problem's rivals, and remembers which are wrong and which are slow.
type judge[In, Out any] struct {
	Problem[In, Out]
	limit time.Duration
	// faults has each rival's first, or nil.
	faults []*fault
	paces  map[rivalOnShape]*pace
	// count does some work, and in a search returns how many statements that executed.
	count func(work func()) int64
}

// newJudge ends the test if the problem is badly described.
func (p Problem[In, Out]) newJudge(tb testing.TB, defaultLimit time.Duration) *judge[In, Out] {
	tb.Helper()
	if err := p.validate(); err != nil {
		tb.Fatal(err)
	}
	return &judge[In, Out]{
		Problem: p, limit: cmp.Or(p.TimeLimit, defaultLimit), faults: make([]*fault, len(p.Rivals)), paces: map[rivalOnShape]*pace{},
		count: func(work func()) int64 { work(); return 0 },
	}
}

// An answer is what a rival did with an input.
type answer[Out any] struct {
	value      Out
	digest     uint64
	elapsed    time.Duration
	statements int64
	// fault is one that shows without a look at the value.
	fault *fault
}

// solve runs a rival on an input, once.
func (j *judge[In, Out]) solve(rival int, in *input[In, Out]) *answer[Out] {
	if in.answers[rival] == nil {
		a := j.call(rival, in)
		in.answers[rival] = a
		j.notePace(rival, in, a)
	}
	return in.answers[rival]
}

func (j *judge[In, Out]) call(rival int, in *input[In, Out]) *answer[Out] {
	value, changes := in.value, j.Rivals[rival].ChangesInput
	if changes {
		var err error
		if value, err = in.fresh(); err != nil {
			return &answer[Out]{fault: j.newFault(cannotBeTried, rival, in, err.Error())}
		}
	}
	a, panicked, returned := j.await(rival, value)
	var kind faultKind
	var detail string
	switch {
	case !returned:
		kind, detail = hangs, fmt.Sprintf("no answer within %v; it is still running, and slows whatever follows", j.patience())
	case panicked != "":
		kind, detail = panics, "panic: "+panicked
	case !changes && digestOf(value) != in.digest:
		kind, detail = changesInput, "after: "+goSource(value)+"; if that is meant, set ChangesInput"
	default:
		a.digest = digestOf(a.value)
		return a
	}
	in.value = in.remake()
	a.fault = j.newFault(kind, rival, in, detail)
	return a
}

// minPatience is more than a busy machine ever stalls a program for.
var minPatience = 10 * time.Second

// patience is how long a call may take before it counts as a hang. Sizes rise gently, so a rival that is only slow is left out before that.
func (j *judge[In, Out]) patience() time.Duration { return max(10*j.limit, minPatience) }

// await abandons a call that hangs, as a goroutine cannot be stopped.
func (j *judge[In, Out]) await(rival int, value In) (a *answer[Out], panicked string, returned bool) {
	result, done := new(answer[Out]), make(chan string, 1)
	timeout := time.NewTimer(j.patience())
	defer timeout.Stop()
	go func() {
		reason := "it called runtime.Goexit"
		defer func() { done <- reason }()
		began := time.Now()
		reason = recovered(func() { result.statements = j.count(func() { result.value = j.Rivals[rival].Solve(value) }) })
		result.elapsed = time.Since(began)
	}()
	select {
	case panicked = <-done:
		return result, panicked, true
	case <-timeout.C:
		return new(answer[Out]), "", false
	}
}

// verify returns the rival's fault on an input, or nil. It also reports whether anything vouched for the answer.
func (j *judge[In, Out]) verify(rival int, in *input[In, Out]) (f *fault, checked bool) {
	a := j.solve(rival, in)
	switch {
	case a.fault != nil:
		return a.fault, true
	case j.Check != nil:
		return j.check(rival, in, a), true
	case rival == reference:
		return nil, len(j.Rivals) > 1
	case !j.answers(reference, in):
		return j.vote(rival, in, a)
	case j.solve(reference, in).digest != a.digest:
		return j.difference(isWrong, rival, reference, in), true
	}
	return nil, true
}

func (j *judge[In, Out]) check(rival int, in *input[In, Out], a *answer[Out]) *fault {
	if slices.Contains(in.accepted, a.digest) {
		return nil
	}
	var err error
	if panicked := recovered(func() { err = j.Check(in.value, a.value) }); panicked != "" {
		err = fmt.Errorf("it panics: %s", panicked)
	}
	// A Check may well sort its input, to compare that with the answer.
	if digestOf(in.value) != in.digest {
		in.value = in.remake()
	}
	if err != nil {
		return j.newFault(isWrong, rival, in, fmt.Sprintf("answer: %s, and Check says: %v", goSource(a.value), err))
	}
	in.accepted = append(in.accepted, a.digest)
	return nil
}

// answers reports whether a rival has an answer that others can be compared with.
func (j *judge[In, Out]) answers(rival int, in *input[In, Out]) bool {
	return j.takes(rival, in) && j.faults[rival] == nil && j.solve(rival, in).fault == nil
}

// vote stands in for the reference. A rival passes if most of those with an answer agree with it.
func (j *judge[In, Out]) vote(rival int, in *input[In, Out], a *answer[Out]) (f *fault, checked bool) {
	agree, differ := 1, []int(nil)
	for other := range j.Rivals {
		switch {
		case other == rival || !j.answers(other, in):
		case j.solve(other, in).digest == a.digest:
			agree++
		default:
			differ = append(differ, other)
		}
	}
	if len(differ) < agree {
		return nil, agree > 1
	}
	f = j.difference(disagrees, rival, differ[0], in)
	if f.detail += fmt.Sprintf("; %s has no answer here, ", j.Rivals[reference].Name); len(differ) == agree {
		f.detail += "so either may be wrong"
	} else {
		f.detail += fmt.Sprintf("and %d of the %d that have one differ from %s", len(differ), len(differ)+agree, j.Rivals[rival].Name)
	}
	return f, true
}

func (j *judge[In, Out]) difference(kind faultKind, rival, other int, in *input[In, Out]) *fault {
	detail := fmt.Sprintf("answer: %s, but %s gives %s", goSource(in.answers[rival].value), j.Rivals[other].Name, goSource(in.answers[other].value))
	f := j.newFault(kind, rival, in, detail)
	f.other = other
	return f
}

// try is verify, and records a fault. It does not blame a rival for disagreeing with one that a smaller input shows to be wrong.
func (j *judge[In, Out]) try(rival int, in *input[In, Out]) (checked bool) {
	f, checked := j.verify(rival, in)
	if f != nil && f.kind == disagrees {
		if others, _ := j.verify(f.other, in); others != nil {
			// Both are shrunk while the other still has a vote.
			others, f = j.shrunk(others), j.shrunk(f)
			switch {
			case others.kind == isWrong:
				j.faults[others.rival] = others
				return j.try(rival, in)
			case f.kind == disagrees: // nothing tells which is right
				j.faults[others.rival] = others
			}
		}
	}
	j.faults[rival] = cmp.Or(j.faults[rival], f)
	return checked
}
