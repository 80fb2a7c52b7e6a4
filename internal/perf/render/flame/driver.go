package flame

import (
	"cmp"
	"flag"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"
)

// Handler returns pprof's whole web interface for the graph. It shows totals, since
// pprof's figures are whole numbers. A single profile keeps all its measures there.
func (g Graph) Handler() (http.Handler, error) {
	data := g.sides[newSide].forPprof()
	if g.isDiff() {
		var err error
		if data, err = g.difference(); err != nil {
			return nil, err
		}
	}
	if _, err := os.UserConfigDir(); err != nil {
		// The driver will not start without a place to look for its settings.
		defer lend("HOME", os.TempDir())()
		defer lend("XDG_CONFIG_HOME", os.TempDir())()
	}
	return webInterface(data)
}

// lend sets a variable of the environment, and returns a function that puts it back.
func lend(name, value string) (restore func()) {
	before, wasSet := os.LookupEnv(name)
	os.Setenv(name, value)
	if wasSet {
		return func() { os.Setenv(name, before) }
	}
	return func() { os.Unsetenv(name) }
}

// forPprof returns a copy of the data that names the source files where they were found.
func (p Profile) forPprof() *profile.Profile {
	data := p.data.Copy()
	for _, function := range data.Function {
		function.Filename = cmp.Or(p.onDisk[function.Filename], function.Filename)
	}
	return data
}

// difference returns a diff as pprof's -diff_base would, with the old side scaled
// to the new side's unit and count of operations.
func (g Graph) difference() (*profile.Profile, error) {
	var sides []*profile.Profile
	for i, side := range g.sides {
		data := side.forPprof()
		data.SampleType = []*profile.ValueType{g.sides[newSide].kind()}
		data.PeriodType, data.DefaultSampleType, data.DurationNanos = data.SampleType[0], "", 0
		for _, sample := range data.Sample {
			sample.Value = []int64{sample.Value[side.measure]}
		}
		if i == oldSide {
			data.SetLabel("pprof::base", []string{"true"})
			data.Scale(-side.scale / g.sides[newSide].scale)
		}
		sides = append(sides, data)
	}
	return profile.Merge(sides)
}

// webInterface has pprof's driver hand over its handlers, without opening a socket.
func webInterface(p *profile.Profile) (http.Handler, error) {
	routes := http.NewServeMux()
	err := driver.PProf(&driver.Options{
		Flagset: driverFlags{flag.NewFlagSet("pprof", flag.ContinueOnError)},
		Fetch:   loaded{p},
		UI:      silent{},
		HTTPServer: func(args *driver.HTTPServerArgs) error {
			for route, handler := range args.Handlers {
				routes.Handle(route, handler)
			}
			return nil
		},
	})
	return routes, err
}

type driverFlags struct{ *flag.FlagSet }

func (driverFlags) StringList(string, string, string) *[]*string { return new([]*string) }
func (driverFlags) ExtraUsage() string                           { return "" }
func (driverFlags) AddExtraUsage(string)                         {}

func (f driverFlags) Parse(func()) []string {
	if f.FlagSet.Parse([]string{"-http=localhost:1", "-symbolize=none", "profile"}) != nil {
		return nil
	}
	return f.Args()
}

type loaded struct{ profile *profile.Profile }

func (l loaded) Fetch(string, time.Duration, time.Duration) (*profile.Profile, string, error) {
	return l.profile, "", nil
}

type silent struct{}

func (silent) ReadLine(string) (string, error)     { return "", io.EOF }
func (silent) Print(...any)                        {}
func (silent) PrintErr(...any)                     {}
func (silent) IsTerminal() bool                    { return false }
func (silent) WantBrowser() bool                   { return false }
func (silent) SetAutoComplete(func(string) string) {}
