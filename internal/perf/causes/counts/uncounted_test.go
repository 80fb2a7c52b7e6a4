package counts

import (
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

func TestTimeOutsideTheCountIsNamed(t *testing.T) {
	at := func(function, file string) *profile.Location {
		return &profile.Location{Line: []profile.Line{{Function: &profile.Function{Name: function, Filename: file}}}}
	}
	own, preemption := at("example.com/p.Sum", "p.go"), at("runtime.asyncPreempt", "preempt_amd64.s")
	cache := &Cache{binaries: map[*gotest.Package]*binary{nil: {dirs: map[string]string{"example.com/p": "p"}}}}
	for name, test := range map[string]struct {
		stack []*profile.Location
		want  string
	}{
		"counted code":       {[]*profile.Location{own}, ""},
		"the same when busy": {[]*profile.Location{preemption, own}, ""},
		"a copy":             {[]*profile.Location{at("runtime.memmove", "memmove_amd64.s"), own}, "the runtime's assembly"},
		"no symbols":         {[]*profile.Location{{}, own}, "C code"},
	} {
		cpu := &profile.Profile{Sample: []*profile.Sample{{Location: test.stack, Value: []int64{1, 10}}}}
		_, rest, _ := strings.Cut(cache.Uncounted(new(gotest.Benchmark), cpu), "mostly ")
		if got := strings.TrimSuffix(rest, provesLittle); got != test.want {
			t.Errorf("%s: %q, want %q", name, got, test.want)
		}
	}
}
