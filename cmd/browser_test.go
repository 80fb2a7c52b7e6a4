package cmd_test

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/google/pprof/profile"
)

func startBrowser(t *testing.T) *rod.Browser {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		chromium := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
			Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
		browser := rod.New().ControlURL(chromium.MustLaunch()).MustConnect()
		t.Cleanup(func() {
			browser.MustClose()
			chromium.Cleanup()
		})
		return browser.Timeout(time.Minute)
	}
	t.Skip("no Chromium on PATH")
	return nil
}

// open loads a file. The test fails if the page logs an error or asks for anything else.
func open(t *testing.T, browser *rod.Browser, path string) *rod.Page {
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	var mutex sync.Mutex
	var faults []string
	fault := func(happened bool, text string) {
		mutex.Lock()
		defer mutex.Unlock()
		if happened {
			faults = append(faults, text)
		}
	}
	page := browser.MustPage()
	go page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { fault(true, e.ExceptionDetails.Exception.Description) },
		func(e *proto.RuntimeConsoleAPICalled) { fault(e.Type == "error", "console.error") },
		func(e *proto.LogEntryAdded) { fault(e.Entry.Level == "error", e.Entry.Text) },
		func(e *proto.NetworkRequestWillBeSent) {
			fault(e.Request.URL != address && !strings.HasPrefix(e.Request.URL, "data:"), "asked for "+e.Request.URL)
		},
	)()
	t.Cleanup(func() {
		mutex.Lock()
		defer mutex.Unlock()
		if len(faults) > 0 {
			t.Errorf("%s: %q", filepath.Base(path), faults)
		}
	})
	return page.MustNavigate(address).MustWaitLoad()
}

func searchAndZoom(t *testing.T, page *rod.Page, function string) {
	page.MustElement("#search").MustInput(function)
	box := page.MustElement(".hilite")
	before := page.MustEval(`() => document.getElementById('stack-chart').innerHTML`).Str()
	box.MustClick()
	page.MustWait(`before => !document.querySelector('.hilite') && document.getElementById('stack-chart').innerHTML != before`, before)
	if dead := page.MustEval(`() => [...document.querySelectorAll('a, button')].filter(e => e.offsetParent && e.id != 'details').length`).Int(); dead > 0 {
		t.Errorf("%d controls that need a server are visible", dead)
	}
}

func TestPagesInABrowser(t *testing.T) {
	browser, dir := startBrowser(t), t.TempDir()

	run(t, dir, "profile", "jelly", "-impl", "cover", "-diff", "augment", "-time", "300ms", "-out", ".")
	searchAndZoom(t, open(t, browser, filepath.Join(dir, "cpu.html")), "addInOrder")
	searchAndZoom(t, open(t, browser, filepath.Join(dir, "diff.html")), "depthFirst")

	const hostile = `</script><img src=x onerror="document.title='run'">`
	function := &profile.Function{ID: 1, Name: hostile, Filename: hostile}
	location := &profile.Location{ID: 1, Line: []profile.Line{{Function: function}}}
	var contents strings.Builder
	err := (&profile.Profile{
		SampleType: []*profile.ValueType{{Type: hostile, Unit: "count"}}, Comments: []string{"benchmark: " + hostile},
		Sample:   []*profile.Sample{{Location: []*profile.Location{location}, Value: []int64{5}}},
		Location: []*profile.Location{location}, Function: []*profile.Function{function},
	}).Write(&contents)
	if err != nil || os.WriteFile(filepath.Join(dir, "odd.pprof"), []byte(contents.String()), 0o666) != nil {
		t.Fatal("cannot write the profile: ", err)
	}
	run(t, dir, "profile", "flame", "-o", "odd.html", "odd.pprof")
	if page := open(t, browser, filepath.Join(dir, "odd.html")); page.MustHas("img") || !strings.Contains(page.MustElement("#stack-chart").MustText(), "onerror") {
		t.Error("a function's name did not stay text")
	}

	run(t, dir, "lab", "bench", "labels", "-filter", "/shape:random /impl:sieve", "-rounds", "2", "-benchtime", "1ms", "-profile", "-out", ".")
	report := open(t, browser, filepath.Join(dir, "report.html"))
	report.MustElementR("summary", "flame graph").MustClick()
	searchAndZoom(t, report.MustElement("iframe").MustFrame(), "firstMismatch")
	report.MustSetViewport(360, 740, 1, true)
	if width := report.MustEval(`() => document.documentElement.scrollWidth`).Int(); width > 360 || !report.MustHas("figure svg") {
		t.Errorf("on a phone the report is %d pixels wide, or has no chart", width)
	}
}
