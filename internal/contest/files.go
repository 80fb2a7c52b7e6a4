package contest

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/algolab/algolab/algos/problem"
)

type fileKind int

const (
	randomFile      fileKind = iota
	shapeExtreme             // the smallest or largest N of a shape
	declaredExtreme          // one of a problem's Extremes
	usersFile
)

// A File is an input to try. Its cases are made only when its turn comes.
type File struct {
	name string
	kind fileKind
	// shape is that of the largest case, or "" if it has none.
	shape string
	// remake is a command that writes the file, or "".
	remake string
	load   func() (contents, error)
	// resized, if not nil, returns the same kind of file with n as its largest size.
	resized func(n int) File
}

func (f File) String() string { return f.name }

type contents struct {
	// cases is empty for a file that the search leaves out.
	cases []problem.Input
	// validate, if not nil, fails unless each case has an answer.
	validate func() ([]problem.Input, error)
}

func (f File) describe(cases []problem.Input) string {
	switch {
	case f.remake != "":
		return fmt.Sprintf("%s, N=%d (%s)", f.name, cases[0].Size(), f.remake)
	case len(cases) > 1:
		return fmt.Sprintf("%s, %d cases with N up to %d", f.name, len(cases), LargestSize(cases))
	}
	return fmt.Sprintf("%s, N=%d", f.name, cases[0].Size())
}

// A Search says which inputs to generate.
type Search struct {
	Problem *problem.Problem
	// Shape is the only shape to try, or "" for all of them and the declared extremes.
	Shape string
	// Smallest and Largest are valid sizes.
	Smallest, Largest int
	Seed              uint64
	// Time is how long random files keep coming.
	Time time.Duration
}

// Files yields tiny files, random files of growing size, the extremes, and then
// more random files. The tiny files and the extremes come however short the time is.
// The growth before them, which finds most faults while they are small, gets at most half of it.
func (s Search) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		start := time.Now()
		yieldAll := func(files []File) bool {
			for _, file := range files {
				if !yield(file) {
					return false
				}
			}
			return true
		}
		if !yieldAll(s.tinyFiles()) {
			return
		}
		extremesAreDone := false
		for n, file := range s.randomFiles() {
			if !extremesAreDone && (n == s.Largest || time.Since(start) > s.Time/2) {
				extremesAreDone = true
				if !yieldAll(s.extremeFiles()) {
					return
				}
			}
			if extremesAreDone && time.Since(start) > s.Time || !yield(file) {
				return
			}
		}
	}
}

func (s Search) shapes() []problem.Shape[problem.Input] {
	return slices.DeleteFunc(slices.Clone(s.Problem.Shapes), func(shape problem.Shape[problem.Input]) bool {
		return s.Shape != "" && shape.Name != s.Shape
	})
}

// oneCase returns the file that lab gen writes for the same shape, size and seed.
func (s Search) oneCase(kind fileKind, shape string, n int, seed uint64) File {
	return File{
		name: "shape " + shape, kind: kind, shape: shape,
		remake: fmt.Sprintf("lab gen %s -shape %s -n %d -seed %d", s.Problem.Name, shape, n, seed),
		load: func() (contents, error) {
			input, err := s.Problem.Generate(shape, n, seed)
			return contents{cases: []problem.Input{input}}, err
		},
		resized: func(n int) File { return s.oneCase(kind, shape, n, seed) },
	}
}

// tinyFiles has each shape at the first few sizes.
func (s Search) tinyFiles() (files []File) {
	const tinySizes = 3
	step := s.Problem.Sizes.Step
	for n := s.Smallest; n < s.Smallest+tinySizes*step && n <= s.Largest; n += step {
		kind := randomFile
		if n == s.Smallest {
			kind = shapeExtreme
		}
		for _, shape := range s.shapes() {
			files = append(files, s.oneCase(kind, shape.Name, n, s.Seed))
		}
	}
	return files
}

func (s Search) extremeFiles() (files []File) {
	for _, extreme := range s.Problem.Extremes {
		files = append(files, s.declared(extreme, s.Largest))
	}
	for _, shape := range s.shapes() {
		files = append(files, s.oneCase(shapeExtreme, shape.Name, s.Largest, s.Seed))
	}
	return files
}

// declared returns an extreme's file, which is empty if it lies outside the search.
func (s Search) declared(extreme problem.Extreme[problem.Input], largest int) File {
	isOutside := func(input problem.Input) bool { return input.Size() < s.Smallest || input.Size() > largest }
	return File{
		name: extreme.Name, kind: declaredExtreme,
		load: func() (contents, error) {
			if s.Shape != "" {
				return contents{}, nil
			}
			cases := extreme.Generate(s.Smallest, largest, rand.New(rand.NewPCG(s.Seed, 0)))
			if slices.ContainsFunc(cases, isOutside) {
				return contents{}, nil
			}
			return contents{cases: cases}, nil
		},
		resized: func(n int) File { return s.declared(extreme, n) },
	}
}

// randomFiles yields sizes and files without end: every shape at growing sizes,
// and then the same again with other seeds.
func (s Search) randomFiles() iter.Seq2[int, File] {
	return func(yield func(int, File) bool) {
		rng := rand.New(rand.NewPCG(s.Seed, 0))
		for n := s.Smallest; ; n = s.nextSize(n, rng) {
			for _, shape := range s.shapes() {
				if !yield(n, s.randomFile(shape, n, rng)) {
					return
				}
			}
		}
	}
}

// nextSize takes single steps while n is small, and adds up to half of a large n.
func (s Search) nextSize(n int, rng *rand.Rand) int {
	if n == s.Largest {
		return s.Smallest
	}
	leap := rng.IntN(1 + n*n/(n+64)/2)
	return min(s.Largest, s.roundDown(n+s.Problem.Sizes.Step+leap))
}

func (s Search) roundDown(n int) int { return n - (n-s.Smallest)%s.Problem.Sizes.Step }

// randomFile has a case of the shape and size. Where the contest allows it, a few
// no larger cases of any shape may follow.
func (s Search) randomFile(shape problem.Shape[problem.Input], n int, rng *rand.Rand) File {
	const maxCases = 4
	seed, count := uint64(rng.Uint32()), 1
	if sizes := s.Problem.Sizes; sizes.ContestCases != nil && n <= sizes.Contest {
		count += rng.IntN(min(maxCases, sizes.ContestCases(n)))
	}
	if count == 1 {
		return s.oneCase(randomFile, shape.Name, n, seed)
	}
	return File{name: "a random file", kind: randomFile, shape: shape.Name, load: func() (contents, error) {
		rng, shapes := rand.New(rand.NewPCG(seed, 0)), s.shapes()
		cases := []problem.Input{shape.Generate(n, rng)}
		for len(cases) < count {
			size := s.roundDown(n - rng.IntN((n-s.Smallest)/2+1))
			cases = append(cases, shapes[rng.IntN(len(shapes))].Generate(size, rng))
		}
		return contents{cases: cases}, nil
	}}
}
