package flame

import (
	"cmp"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// A place is a function, without type arguments, and the portable name of its file.
type place struct {
	Function string `json:"function"`
	File     string `json:"file"`
}

func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.Function, b.Function), cmp.Compare(a.File, b.File))
}

// A frame is a line that a sample was running, or calling from.
type frame struct {
	place
	line, functionLine int    // 0 if not known
	symbol             string // the function that holds its machine code
	layer              layer
	inHarness          bool
}

// A stack is a sample as a graph shows it: the outermost frame first, and the harness left out.
type stack struct {
	frames []*frame // at least one
	sample *profile.Sample
}

const unknownFunction = "(unknown)"

func (p Profile) stacks() []stack {
	portable := portableFiles(p.data)
	framesAt := map[*profile.Location][]*frame{}
	for _, location := range p.data.Location {
		lines := profiling.LinesOf(location)
		symbol := lines[len(lines)-1].Function.Name
		for _, line := range slices.Backward(lines) {
			at := place{cmp.Or(withoutTypeArguments(line.Function.Name), unknownFunction), portable[line.Function.Filename]}
			f := &frame{at, int(line.Line), int(line.Function.StartLine), symbol, layerOf(at.File), harness.MatchString(at.Function)}
			framesAt[location] = append(framesAt[location], f)
		}
	}
	var stacks []stack
	for _, sample := range p.samples() {
		var frames []*frame
		for _, location := range slices.Backward(profiling.WithoutPreemption(sample.Location)) {
			frames = append(frames, framesAt[location]...)
		}
		for len(frames) > 1 && frames[0].inHarness {
			frames = frames[1:]
		}
		if len(frames) == 0 {
			frames = []*frame{{place: place{Function: unknownFunction}}}
		}
		stacks = append(stacks, stack{frames, sample})
	}
	return stacks
}

func (s stack) leaf() *frame { return s.frames[len(s.frames)-1] }

// culprit returns the innermost frame of the user's own code, or of the nearest layer
// that the stack has. A slow call of fmt.Sprintf is then the fault of the line that calls it.
func (s stack) culprit() *frame {
	culprit := s.frames[0]
	for _, f := range s.frames {
		if f.layer <= culprit.layer {
			culprit = f
		}
	}
	return culprit
}

// culpritFunction is the culprit's, except that a thread of the runtime's own counts as a whole.
func (s stack) culpritFunction() string {
	if culprit := s.culprit(); culprit.layer != goRuntime {
		return culprit.Function
	}
	return s.frames[0].Function
}
