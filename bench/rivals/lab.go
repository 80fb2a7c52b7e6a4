package rivals

import (
	"os"
	"strings"
	"testing"
)

// labVariable is set only in a process that the command lab started. The other end is internal/perf/source/gotest.
const labVariable = "ALGOLAB_RIVALS"

// labHasChecked reports whether an earlier process has checked the answers. The lab starts one for each sample.
func labHasChecked() bool { return os.Getenv(labVariable) == "checked" }

// labOnlyLists reports whether lab worst is only looking for the problem.
func labOnlyLists() bool { return os.Getenv(labVariable) == "list" }

// tellLab says that a benchmark is this package's, and whether its answers were checked. The lab takes the metric out again.
func tellLab(b *testing.B, checked bool) {
	switch {
	case os.Getenv(labVariable) != "check" && !labOnlyLists():
	case checked:
		b.ReportMetric(1, "algolab-checked")
	default:
		b.ReportMetric(0, "algolab-checked")
	}
}

// searchRequestOfLab returns the request of lab worst, as JSON.
func searchRequestOfLab() (request string, found bool) {
	return strings.CutPrefix(os.Getenv(labVariable), "search ")
}
