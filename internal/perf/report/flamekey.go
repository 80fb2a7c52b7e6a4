package report

import (
	"strings"

	"github.com/algolab/algolab/internal/perf/verdict"
)

// FlameKey returns the key in [Report.Flames] of a benchmark's page. With a package,
// the name is as go test printed it. Without, it has no suffix and matches in any package.
func FlameKey(pkg, benchmark string) string { return strings.TrimSpace(pkg + " " + benchmark) }

func (r *Report) flameOf(result *verdict.Result) []byte {
	if page := r.Flames[FlameKey(result.Source.Package, result.Source.FullName())]; page != nil {
		return page
	}
	return r.Flames[FlameKey("", result.Benchmark)]
}
