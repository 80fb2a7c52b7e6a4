package algos

import (
	"bytes"
	"errors"

	"github.com/algolab/algolab/algos/internal/scan"
	"github.com/algolab/algolab/algos/internal/simd"
	"github.com/algolab/algolab/algos/jelly"
	"github.com/algolab/algolab/algos/labels"
	"github.com/algolab/algolab/algos/network"
	"github.com/algolab/algolab/algos/problem"
)

// A Scanner is one way to turn text into numbers. Scanning is no problem to
// solve, but it is most of the time of those that read matrices.
type Scanner struct {
	Name string
	// Available is false if the scanner needs a CPU or a build that this is not.
	Available bool

	scan scan.Func
}

// Scanners returns the scanners, the baseline first and the fastest last.
func Scanners() []Scanner {
	return []Scanner{
		{"fmt", true, scan.Fmt},
		{"bufio", true, scan.Bufio},
		{"portable", true, scan.Portable},
		{"avx2", simd.AVX2, scan.Fastest},
	}
}

var errNotPlain = errors.New("the scanners take only numbers of up to 8 digits between spaces, tabs, LF and CRLF")

// New returns a function that scans a text. Its result is valid until its next call.
// Its buffer starts with room for each of the expected texts.
func (s Scanner) New(expected ...[]byte) func(text []byte) ([]uint32, error) {
	numbers := new(scan.Numbers)
	for _, text := range expected {
		scan.Fastest(numbers, text)
	}
	return func(text []byte) ([]uint32, error) {
		if !s.scan(numbers, text) {
			return nil, errNotPlain
		}
		return numbers.Values, nil
	}
}

// A ScanShape is a kind of text to scan: the default shape of a problem, perhaps padded.
type ScanShape struct {
	Name   string
	Source *problem.Problem

	padded bool
}

// ScanShapes returns the kinds of text that scanners are compared on.
func ScanShapes() []ScanShape {
	return []ScanShape{
		{"labels", labels.Problem, false},
		{"network", network.Problem, false},
		{"jelly", jelly.Problem, false},
		{"padded", network.Problem, true},
	}
}

// Text returns the text that a size and a seed stand for.
func (s ScanShape) Text(n int, seed uint64) ([]byte, error) {
	input, err := s.Source.Generate(s.Source.Shapes[0].Name, n, seed)
	if err != nil {
		return nil, err
	}
	return s.Format(input), nil
}

// Format returns the text of one of the source's inputs.
func (s ScanShape) Format(input problem.Input) []byte {
	text := s.Source.Format([]problem.Input{input})
	if !s.padded {
		return text
	}
	// Columns four wide, as in the network sample, and CRLF.
	var padded []byte
	for line := range bytes.Lines(text) {
		for number := range bytes.FieldsSeq(line) {
			padded = append(append(padded, "   "[min(len(number)-1, 2):]...), number...)
		}
		padded = append(padded, "\r\n"...)
	}
	return padded
}
