package cmd_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/google/pprof/profile"
)

// A flamePage is a flame graph in a tab of its own, or in a frame.
type flamePage struct {
	*rod.Page
	t *testing.T
}

// box returns the first box whose function's name ends with the text.
func (p flamePage) box(function string) *rod.Element {
	return p.MustElement(`.box[title*="` + function + `: "]`)
}

// width returns a box's share of the graph's width.
func (p flamePage) width(function string) float64 {
	return p.box(function).MustEval(`() => this.offsetWidth / this.parentElement.clientWidth`).Num()
}

func (p flamePage) want(selector, text string) {
	p.t.Helper()
	if got := p.MustElement(selector).MustText(); !strings.Contains(got, text) {
		p.t.Errorf("%s reads %q, and not %q", selector, got, text)
	}
}

func (p flamePage) search(text string) { p.MustElement("#search").MustSelectAllText().MustInput(text) }

func (p flamePage) zoomInAndOut(function string) {
	p.t.Helper()
	before := p.width(function)
	p.box(function).MustClick()
	zoomed := p.width(function)
	p.want("#source h3", function)
	p.box("root").MustClick()
	if after := p.width(function); before > 0.9 || zoomed < 0.99 || after != before {
		p.t.Errorf("%s is %.2f wide, then %.2f, and then %.2f", function, before, zoomed, after)
	}
}

// goBackTo presses Back, and waits for the zoom to a function.
func (p flamePage) goBackTo(function string) {
	p.MustEval(`() => history.back()`)
	p.MustWait(`f => document.querySelector('.box:not(.caller)').title.includes(f + ': ')`, function)
}

// saveProfile writes a CPU profile with a sample for each stack, whose innermost function is first.
func saveProfile(t *testing.T, path string, stacks ...[]string) {
	data := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}, Comments: []string{"benchmark: " + stacks[0][0]}}
	for _, stack := range stacks {
		sample := &profile.Sample{Value: []int64{1000}}
		for _, name := range stack {
			id := uint64(len(data.Function) + 1)
			function := &profile.Function{ID: id, Name: name, Filename: filepath.Join(filepath.Dir(path), "p.go")}
			location := &profile.Location{ID: id, Line: []profile.Line{{Function: function, Line: 4}}}
			data.Function = append(data.Function, function)
			data.Location = append(data.Location, location)
			sample.Location = append(sample.Location, location)
		}
		data.Sample = append(data.Sample, sample)
	}
	var contents bytes.Buffer
	if err := data.Write(&contents); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, contents.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

func testFlameGraphs(t *testing.T, tab *rod.Page) {
	dir := t.TempDir()
	draw := func(t *testing.T, args ...string) flamePage {
		file := filepath.Base(t.Name()) + ".html"
		run(t, dir, append([]string{"profile", "flame", "-o", file}, args...)...)
		return flamePage{open(t, tab, filepath.Join(dir, file)), t}
	}
	add, step := []string{"m/p.(*search).add", "m/p.Solve"}, []string{"m/p.step[go.shape.[1]struct {}]", "m/p.Solve"}
	saveProfile(t, filepath.Join(dir, "new"), add, add, step)
	saveProfile(t, filepath.Join(dir, "old"), add, add, add, add, []string{"m/p.gone", "m/p.Solve"}, step)

	t.Run("search", func(t *testing.T) {
		page := draw(t, "new")
		for query, want := range map[string]string{
			add[0]: "1 function matches: 2.00 µs (66.7%)", step[0]: "1 function matches: 1.00 µs",
			"add|STEP": "2 functions match: 3.00 µs", "p.": "3 functions match: 3.00 µs", "nothing(": "No function matches.",
		} {
			page.search(query)
			page.want("#matches", want)
		}
		page.search("p.(*search).add")
		page.want(".match", "add")
		page.Keyboard.MustType(input.Enter)
		page.want("#source", "p.go:4")
	})

	t.Run("source", func(t *testing.T) {
		const source = "package p\n\nfunc Solve() {\n\tsearch(\"<b>\")\n}\n"
		if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		page := draw(t, "new")
		page.box("p.Solve").MustClick()
		page.want("#source tr.heat", "3.00 µs\t4\t\tsearch(\"<b>\")")
		page.MustElementR("#tables button", "step").MustClick()
		page.want("#source", "the source is not available")
	})

	t.Run("keyboard", func(t *testing.T) {
		page := draw(t, "new")
		page.Keyboard.MustType(input.Slash, input.Tab, input.ArrowDown, input.ArrowDown, input.ArrowRight, input.Enter)
		page.want("#detail", "p.step[…]: 1.00 µs")
		zoomed := page.width("step[…]")
		page.Keyboard.MustType(input.Escape)
		if after := page.width("step[…]"); zoomed < 0.99 || after > 0.4 {
			t.Errorf("the box is %.2f wide after Enter, and %.2f after Escape", zoomed, after)
		}
		page.box("step[…]").MustClick()
		page.search("add")
		page.Keyboard.MustType(input.Escape)
		if page.MustHas(".match") || page.width("step[…]") > 0.4 {
			t.Error("Escape does nothing in the search box")
		}
	})

	t.Run("back", func(t *testing.T) {
		page := draw(t, "new")
		for _, function := range []string{"p.Solve", "add"} {
			page.box(function).MustClick()
		}
		if stops := len(page.MustElements(`.box[tabindex="0"]`)); stops != 1 {
			t.Errorf("the graph has %d Tab stops", stops)
		}
		page.goBackTo("p.Solve")
		page.goBackTo("root")
	})

	t.Run("on-paper", func(t *testing.T) {
		deep := []string{"m/p.Solve"}
		for i := range 100 {
			deep = append(deep, fmt.Sprint("m/p.f", i))
		}
		stacks := [][]string{}
		for i := range 20 {
			stacks = append(stacks, deep[i:])
		}
		saveProfile(t, filepath.Join(dir, "deep"), stacks...)
		page := draw(t, "deep")
		page.MustSetViewport(paperWidth, laptopHeight, 1, false)
		emulate(t, page.Page, proto.EmulationSetEmulatedMedia{Media: "print", Features: darkMode})
		look := page.MustEval(`() => [document.body, document.querySelector('.box')].map(getComputedStyle).map(s => s.color + s.printColorAdjust).join()`).Str()
		if want := "rgb(27, 31, 35)exact,rgb(27, 31, 35)exact"; look != want {
			t.Errorf("the ink is %s, want %s", look, want)
		}
		if height := page.MustEval(`() => document.body.offsetHeight`).Int(); height > printedFrameHeight {
			t.Errorf("%d pixels do not fit a report's frame", height)
		}
	})

	t.Run("published-on-paper", func(t *testing.T) {
		run(t, ".", "lab", "report", "-o", filepath.Join(dir, "published.html"), "../results")
		page := open(t, tab, filepath.Join(dir, "published.html"))
		graphs := page.MustEval(`() => [...document.querySelectorAll('template')].map(t => t.content.firstChild.srcdoc)`).Arr()
		if len(graphs) == 0 {
			t.Fatal("the report has no flame graph")
		}
		emulate(t, page, proto.EmulationSetEmulatedMedia{Media: "print"})
		for _, graph := range graphs {
			page.MustNavigate("about:blank").MustSetViewport(paperWidth, laptopHeight, 1, false).MustSetDocumentContent(graph.Str())
			wantWhole(t, page, ".scroll")
			if height := page.MustEval(`() => document.body.offsetHeight`).Int(); height > printedFrameHeight {
				t.Errorf("%s: %d pixels do not fit a report's frame", page.MustElement("h2").MustText(), height)
			}
		}
	})

	t.Run("a-small-change", func(t *testing.T) {
		saveProfile(t, filepath.Join(dir, "few"), add)
		page := draw(t, "-base", "few", "few")
		if got := page.MustEval(`() => describe([1001, 1000], true)`).Str(); !strings.HasSuffix(got, ": 0.10% dearer") {
			t.Error(got)
		}
	})

	t.Run("diff-on-a-phone", func(t *testing.T) {
		page := draw(t, "-base", "old", "new")
		page.MustSetViewport(390, 740, 1, false)
		page.want("#headline", "old 6.00 µs, new 3.00 µs: 2.00× cheaper")
		page.zoomInAndOut("p.gone")
		if cheaper := len(page.MustElements(".box.cheaper")); cheaper != 4 {
			t.Errorf("%d boxes are cheaper, and not all but step's", cheaper)
		}
		width := page.MustEval(`() => document.documentElement.scrollWidth`).Int()
		if width > 390 || !page.MustElement("#search").MustVisible() {
			t.Errorf("the page is %d pixels wide, or has no search", width)
		}
	})

	t.Run("names-stay-text", func(t *testing.T) {
		const hostile = `</script><img src=x onerror="document.title='run'">`
		saveProfile(t, filepath.Join(dir, "odd"), []string{hostile})
		page := draw(t, "odd")
		page.want("#graph", "onerror")
		if page.MustHas("img") {
			t.Error("a function's name became markup")
		}
	})

	t.Run("in-a-report", func(t *testing.T) {
		run(t, "testdata/stored", "lab", "report", "-o", filepath.Join(dir, "report.html"), "v1")
		report := open(t, tab, filepath.Join(dir, "report.html"))
		if report.MustHas("iframe") {
			t.Error("a flame graph was loaded before it was opened")
		}
		report.MustSetViewport(phoneWidth, phoneHeight, 1, false)
		wantText(t, report, ".flame summary", `cover flame graph: .*N = \d+`)
		report.MustSetViewport(laptopWidth, laptopHeight, 1, false)
		report.MustEval(`() => document.addEventListener('load', event => event.target.classList.add('loaded'), true)`)
		report.MustElementR("summary", "cover.*flame graph").MustClick()
		page := flamePage{report.MustElement("iframe.loaded").MustScrollIntoView().MustFrame(), t}
		entries := report.MustEval(`() => history.length`).Int()
		page.zoomInAndOut("runtime.gcBgMarkWorker")
		if now := report.MustEval(`() => history.length`).Int(); now != entries {
			t.Errorf("zooming added %d entries for Back to pass", now-entries)
		}
		page.search("jelly.(*classes).add")
		page.want("#matches", "1 function matches")
	})
}

func TestEachFolderHasItsOwnFlameGraph(t *testing.T) {
	dir := t.TempDir()
	for _, run := range []string{"before", "after"} {
		profiles := filepath.Join(dir, run, "profiles")
		err := errors.Join(os.MkdirAll(profiles, 0o777), os.WriteFile(filepath.Join(dir, run, "bench.txt"), []byte("BenchmarkX 1 1000 ns/op\n"), 0o666))
		if err != nil {
			t.Fatal(err)
		}
		saveProfile(t, filepath.Join(profiles, "x.pprof"), []string{"X", "m/p." + run + "Caller"})
	}
	page := run(t, dir, "lab", "report", "before", "after")
	got := regexp.MustCompile(`<b>\w+</b> flame graph|\w+Caller`).FindAllString(page, -1)
	if want := "<b>before</b> flame graph, beforeCaller, <b>after</b> flame graph, afterCaller"; strings.Join(slices.Compact(got), ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
