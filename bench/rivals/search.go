package rivals

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// A searchRequest is what lab worst asks of one process. The other end is internal/worst.
type searchRequest struct {
	// N is 0, and Shape empty, to leave the choice to the problem.
	N     int
	Shape string
	Time  time.Duration
	// All processes of a search share Seed, and Worker tells them apart.
	Seed, Worker uint64
	// Report is the file that is kept up to date.
	Report string
	// ReportFrom, if not 0, is the trial from which on each input is reported before it is tried. That finds one which ends the process.
	ReportFrom int
}

// A searchReport is how far a search has come.
type searchReport struct {
	Trials, Checked int
	// Typical is the median input of the first shape, and Start the slowest of any shape.
	Typical, Start, Worst *reportedInput
	// Trying is the input of the latest trial, where that was asked for or is a Finding's.
	Trying  *reportedInput
	Finding string
	Error   string
	Done    bool
}

type reportedInput struct {
	Statements int64
	File       savedFile
	// Text is the input's own, if it is an [encoding.TextMarshaler], and else Go source.
	Text string
}

// A search looks for the input on which a rival executes the most statements.
type search[In, Out any] struct {
	*judge[In, Out]
	searchRequest
	rival  int
	report searchReport
	worst  trial[In, Out]

	deadline, nextReport time.Time
	// checking and solving are the time spent on each.
	checking, solving time.Duration
	// err ends the search.
	err error
}

type trial[In, Out any] struct {
	*input[In, Out]
	cost int64
}

func byCost[In, Out any](a, b trial[In, Out]) int { return cmp.Compare(a.cost, b.cost) }

// search serves lab worst, in place of a benchmark.
func (j *judge[In, Out]) search(b *testing.B, rival int, text string) {
	var request searchRequest
	// The lab adds this method to the package testing of a binary that has counters.
	counter, counts := any(b).(interface{ LabCount(work func()) int64 })
	if err := json.Unmarshal([]byte(text), &request); err != nil || !counts {
		b.Fatalf("%s is for the command lab worst, of the same version as this package", labVariable)
	}
	j.count = counter.LabCount
	if err := j.newSearch(rival, request).run(); err != nil {
		b.Fatal(err)
	}
	b.SkipNow()
}

func (j *judge[In, Out]) newSearch(rival int, request searchRequest) *search[In, Out] {
	// The others only check answers, so they must not be allowed to use up the time.
	const limitOfOthers = 20 * time.Millisecond
	for _, other := range slices.Delete(j.everyRival(), rival, rival+1) {
		for _, shape := range j.Shapes {
			j.paceOf(other, shape.Name).limit = limitOfOthers
		}
	}
	return &search[In, Out]{judge: j, searchRequest: request, rival: rival}
}

// run returns an error only if it could not report.
func (s *search[In, Out]) run() error {
	if s.err = s.trySmallSizes(s.rival); !s.hasFailed() {
		s.deadline = time.Now().Add(s.Time)
		s.climbFrom(s.survey())
	}
	if f := s.faults[s.rival]; f != nil {
		s.report.Finding = s.describe(f)
		if in, err := s.generate(s.shrunk(f).recipe); err == nil {
			s.report.Trying = s.reported(trial[In, Out]{input: in})
		}
	} else if s.err != nil {
		s.report.Error = s.err.Error()
	}
	s.report.Done = true
	return s.save()
}

func (s *search[In, Out]) hasFailed() bool { return s.err != nil || s.faults[s.rival] != nil }

func (s *search[In, Out]) isOver() bool { return s.hasFailed() || time.Now().After(s.deadline) }

// defaultSize is the largest of the sizes that leaves time for many trials.
func (s *search[In, Out]) defaultSize(shape Shape[In]) int {
	const largest = 128
	sizes := slices.Sorted(slices.Values(s.sizesOf(shape)))
	fitting, _ := slices.BinarySearch(sizes, largest+1)
	return sizes[max(fitting-1, 0)]
}

// survey tries the shapes as they are. It returns the slowest input of each, the slowest of all first.
func (s *search[In, Out]) survey() (starts []trial[In, Out]) {
	// That many give a median to a few percent. The survey may take a third of the time.
	const inputsOfAShape, share = 101, 3
	shapes := slices.DeleteFunc(slices.Clone(s.Shapes), func(shape Shape[In]) bool { return s.Shape != "" && shape.Name != s.Shape })
	if len(shapes) == 0 {
		s.err = fmt.Errorf("unknown shape %q; known: %s", s.Shape, s.shapeNames())
		return nil
	}
	s.N = cmp.Or(s.N, s.defaultSize(shapes[0]))
	for i, shape := range shapes {
		if why := s.whyLeftOut(s.rival, shape.Name, s.N); why != "" && i == 0 {
			s.err = fmt.Errorf("%s is %s; give a smaller -n", s.Rivals[s.rival].Name, why)
		} else if why != "" {
			continue
		}
		var trials []trial[In, Out]
		until := time.Now().Add(s.Time / time.Duration(share*len(shapes)))
		for k := uint64(0); k < inputsOfAShape && !s.hasFailed() && (k == 0 || trials[0].drawn > 0 && time.Now().Before(until)); k++ {
			in, err := s.generate(recipe{Shape: shape.Name, N: s.N, Seed: s.searchRequest.Seed + k})
			if s.err = err; err == nil {
				trials = append(trials, s.attempt(in))
			}
		}
		if s.hasFailed() {
			return nil
		}
		slices.SortStableFunc(trials, byCost)
		if starts = append(starts, trials[len(trials)-1]); i == 0 {
			s.report.Typical = s.reported(trials[len(trials)/2])
		}
	}
	slices.SortStableFunc(starts, func(a, b trial[In, Out]) int { return byCost(b, a) })
	s.report.Start = s.reported(starts[0])
	return starts
}

func (s *search[In, Out]) shapeNames() string {
	var names []string
	for _, shape := range s.Shapes {
		names = append(names, shape.Name)
	}
	return strings.Join(names, ", ")
}

// reportEvery is as much of a search as Ctrl-C may lose.
const reportEvery = 200 * time.Millisecond

// attempt runs the rival on an input. It checks the answer for a new worst, and for others while that takes no longer than the trials.
func (s *search[In, Out]) attempt(in *input[In, Out]) trial[In, Out] {
	s.report.Trials++
	if s.ReportFrom > 0 && s.report.Trials >= s.ReportFrom {
		s.report.Trying, s.nextReport = s.reported(trial[In, Out]{input: in}), time.Time{}
	}
	if time.Now().After(s.nextReport) {
		s.nextReport, s.err = time.Now().Add(reportEvery), errors.Join(s.err, s.save())
	}
	began := time.Now()
	a := s.solve(s.rival, in)
	s.solving += time.Since(began)
	t := trial[In, Out]{in, a.statements}
	isWorst := s.worst.input == nil || t.cost > s.worst.cost
	if isWorst || a.fault != nil || s.checking < s.solving {
		began = time.Now()
		if s.try(s.rival, in) {
			s.report.Checked++
		}
		s.checking += time.Since(began)
	}
	if isWorst && s.faults[s.rival] == nil {
		s.worst = t
	}
	return t
}

func (s *search[In, Out]) reported(t trial[In, Out]) *reportedInput {
	r := &reportedInput{Statements: t.cost, File: s.fileOf(s.rival, t.input), Text: goSource(t.value)}
	if own, has := any(t.value).(encoding.TextMarshaler); has {
		if text, err := own.MarshalText(); err == nil {
			r.Text = string(text)
		}
	}
	return r
}

// save replaces the report whole, as the lab may read it, or end this process, at any time.
func (s *search[In, Out]) save() error {
	if s.worst.input != nil {
		s.report.Worst = s.reported(s.worst)
	}
	contents, err := json.Marshal(s.report)
	if err == nil {
		err = os.WriteFile(s.Report+".new", contents, 0o666)
	}
	if err != nil {
		return err
	}
	// Windows refuses while the lab is reading, and the next report makes up for that.
	if err := os.Rename(s.Report+".new", s.Report); s.report.Done {
		return err
	}
	return nil
}
