package rounds

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/algolab/algolab/bench"
)

// Header returns the lines that go test -bench would print before the results.
func Header(seed uint64) string {
	return fmt.Sprintf("goos: %s\ngoarch: %s\npkg: %s\ncpu: %s\n%s",
		runtime.GOOS, runtime.GOARCH, bench.Package, cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unknown"), bench.Header(seed))
}
