package bench

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/algolab/algolab/algos"
	"github.com/algolab/algolab/algos/problem"
)

// Scan is the name of the subject that turns text into numbers.
const Scan = "scan"

const unavailable = "not available on this CPU or in this build"

// scanning is the rules of that subject.
type scanning struct{}

func scanSubject() *Subject {
	s := &Subject{Name: Scan, Summary: "read integers (for benchmarks and profiles only)", Phases: []Phase{""}, rules: scanning{}}
	for _, shape := range algos.ScanShapes() {
		s.Shapes = append(s.Shapes, shape.Name)
	}
	for _, scanner := range algos.Scanners() {
		rival := Rival{Name: scanner.Name}
		if !scanner.Available {
			rival.Skip = unavailable
		}
		s.Implementations = append(s.Implementations, rival)
	}
	return s
}

func findScanShape(name string) (algos.ScanShape, error) {
	return problem.Find("shape", name, algos.ScanShapes(), func(s algos.ScanShape) string { return s.Name })
}

func (scanning) sizes(name string) problem.Sizes {
	shape, err := findScanShape(name)
	if err != nil { // generate reports it
		return problem.Sizes{}
	}
	return problem.Sizes{Contest: shape.Source.Sizes.Contest, Larger: shape.Source.Sizes.Larger[:1]}
}

func (s scanning) inSuite(w Workload, full bool) bool { return full || w.N == s.sizes(w.Shape).Contest }

func (scanning) isFastEnough(string, Workload) bool { return true }

func (scanning) generate(w Workload, seed uint64) (instance, error) {
	shape, err := findScanShape(w.Shape)
	if err != nil {
		return instance{}, err
	}
	text, err := shape.Text(w.N, seed)
	return instance{text: text}, err
}

func (scanning) parse(text []byte, _ Phase, options problem.ReadOptions) (instance, int, error) {
	scanners := algos.Scanners()
	numbers, err := scanners[len(scanners)-1].New()(text)
	if err != nil {
		return instance{}, 0, fmt.Errorf("%s: %w", options.Name, err)
	}
	return instance{text: text}, len(numbers), nil
}

// prepare reuses one buffer for all instances, as a reader does, so checking has to scan again.
func (scanning) prepare(c *Case, name string) error {
	scanner, err := problem.Find("implementation", name, algos.Scanners(), func(s algos.Scanner) string { return s.Name })
	texts := make([][]byte, c.Operations)
	for i := range texts {
		texts[i] = c.inputs.Text(i)
	}
	scan := scanner.New(texts...) // or a slow scanner's only cycle would pay for growing it
	var numbers []uint32
	c.run = func(i int) (err error) {
		numbers, err = scan(texts[i])
		return err
	}
	c.check = func(i int) error {
		if err := c.run(i); err != nil {
			return err
		}
		return checkNumbers(texts[i], numbers)
	}
	return err
}

func checkNumbers(text []byte, numbers []uint32) error {
	count := 0
	for word := range bytes.FieldsSeq(text) {
		want, err := strconv.Atoi(string(word))
		if err != nil || count == len(numbers) || int(numbers[count]) != want {
			return fmt.Errorf("number %d, %q, was misread", count+1, word)
		}
		count++
	}
	if count < len(numbers) {
		return fmt.Errorf("found %d numbers, expected %d", len(numbers), count)
	}
	return nil
}
