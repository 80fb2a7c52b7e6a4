package results

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// A Writer writes a results file that benchstat and [Read] both read.
type Writer struct {
	out     io.Writer
	records *benchfmt.Writer
	result  benchfmt.Result
}

// NewWriter returns a writer whose results carry the settings, in that order.
// One whose key is pkg only holds the place for each result's package.
func NewWriter(out io.Writer, settings ...Setting) *Writer {
	w := &Writer{out: out, records: benchfmt.NewWriter(out)}
	for _, s := range settings {
		w.set(s.Key, s.Value)
	}
	return w
}

func (w *Writer) set(key, value string) {
	w.result.SetConfig(key, oneLine(value))
	if i, found := w.result.ConfigIndex(key); found {
		w.result.Config[i].File = true
	}
}

// Sample writes one result. The name has its GOMAXPROCS suffix, and no "Benchmark".
func (w *Writer) Sample(pkg, name string, s Sample) error {
	w.set("pkg", pkg)
	w.result.Name = benchfmt.Name(name)
	w.result.Iters = s.Iterations
	w.result.Values = w.result.Values[:0]
	for _, v := range s.Values {
		w.result.Values = append(w.result.Values, benchfmt.Value{Value: Shortened(v.Value), Unit: v.Unit})
	}
	return w.records.Write(&w.result)
}

// Shortened rounds a fraction to the six digits that are stored. Whole numbers stay exact.
func Shortened(value float64) float64 {
	if value == float64(int64(value)) {
		return value
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64)
	return rounded
}

// Method records how the benchmark whose sample was written last is measured.
func (w *Writer) Method(method string) error {
	return w.Line(methodComment + prefix + w.result.Name.String() + " " + method)
}

// Procs records the values of GOMAXPROCS, so that "utf-8" on one core is not read as "utf" on eight.
func (w *Writer) Procs(procs []int) error {
	return w.Line(procsComment + strings.Trim(fmt.Sprint(procs), "[]"))
}

// Line writes a Unit line, or a comment that starts with "#".
func (w *Writer) Line(line string) error {
	_, err := fmt.Fprintln(w.out, oneLine(line))
	return err
}

// Failure records, as go test would, that a benchmark failed, or a whole package if name is empty.
func (w *Writer) Failure(pkg, name, reason string) error {
	if name == "" {
		return w.Line("FAIL\t" + pkg + "\t" + reason)
	}
	_, err := fmt.Fprintf(w.out, "%s%s%s\n    %s\nFAIL\t%s\n", failMark, prefix, name, oneLine(reason), pkg)
	return err
}

func oneLine(text string) string {
	return strings.NewReplacer("\r", "", "\n", "; ").Replace(strings.TrimSpace(text))
}
