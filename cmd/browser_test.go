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
)

// All pages take turns in one tab, because a browser and each new tab cost more than the tests do.
func TestPagesInABrowser(t *testing.T) {
	t.Parallel()
	tab := startBrowser(t)
	t.Run("reports", func(t *testing.T) { testReports(t, tab) })
	t.Run("comparison", func(t *testing.T) { testComparison(t, tab) })
	t.Run("flame-graphs", func(t *testing.T) { testFlameGraphs(t, tab) })
}

// startBrowser returns its one tab.
func startBrowser(t *testing.T) *rod.Page {
	if testing.Short() {
		t.Skip("a browser takes seconds to start")
	}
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
		return browser.MustPage()
	}
	t.Skip("no Chromium on PATH")
	return nil
}

// open loads a file, on a laptop's screen. The test fails if the page logs an error or asks for anything else.
func open(t *testing.T, tab *rod.Page, path string) *rod.Page {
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
	page := tab.Context(t.Context()).Timeout(time.Minute)
	emulate(t, page, proto.EmulationSetEmulatedMedia{})
	allowScripts(t, page, true)
	page.MustSetViewport(laptopWidth, laptopHeight, 1, false)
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

func allowScripts(t *testing.T, page *rod.Page, allowed bool) {
	t.Helper()
	if err := (proto.EmulationSetScriptExecutionDisabled{Value: !allowed}).Call(page); err != nil {
		t.Fatal(err)
	}
}
