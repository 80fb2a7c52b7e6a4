package flame

import (
	"errors"
	"flag"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"
)

// Handler returns pprof's whole web interface for the graph. A single profile
// keeps all its measures there, as totals.
func (g Graph) Handler() (http.Handler, error) {
	if !g.isDiff() {
		return webInterface(g.sides[0].data.Copy())
	}
	merged, err := g.merged()
	if err != nil {
		return nil, err
	}
	return webInterface(merged)
}

// webInterface has pprof's driver hand over its handlers, without opening a socket.
func webInterface(p *profile.Profile) (http.Handler, error) {
	if _, err := os.UserConfigDir(); err != nil {
		// The driver will not start without a place to look for its settings.
		if err := errors.Join(os.Setenv("HOME", os.TempDir()), os.Unsetenv("XDG_CONFIG_HOME")); err != nil {
			return nil, err
		}
	}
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
