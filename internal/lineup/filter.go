package lineup

import (
	"fmt"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchproc"
)

// NewFilter returns a test of a benchmark's full name against a query in benchstat's
// filter language. The query sees the name with the header and the units that its results will have.
func NewFilter(query string, seed uint64) (wanted func(fullName string) bool, err error) {
	filter, err := benchproc.NewFilter(query)
	if err != nil {
		return nil, err
	}
	const figures = "BenchmarkAny 1 2 ns/op 2 MB/s 2 B/op 2 allocs/op 2 steps/op 2 peak-B\n"
	reader := benchfmt.NewReader(strings.NewReader(Header(seed)+figures), "")
	for reader.Scan() {
		if example, isResult := reader.Result().(*benchfmt.Result); isResult {
			return func(fullName string) bool {
				example.Name = benchfmt.Name(fullName)
				match, _ := filter.Match(example.Clone())
				return match.Any()
			}, nil
		}
	}
	return nil, fmt.Errorf("cannot read the header: %w", reader.Err())
}
