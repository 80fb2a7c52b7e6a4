package cmd_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// The sizes of screens and of A4 within its margins, in CSS pixels.
const (
	laptopWidth, laptopHeight = 1280, 800
	phoneWidth, phoneHeight   = 390, 844
	paperWidth                = 700
	printedFrameHeight        = 907 // 240 mm
)

var darkMode = []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}

func wantText(t *testing.T, page *rod.Page, selector, pattern string) {
	t.Helper()
	text := page.MustEval(`s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility()).map(e => e.innerText ?? e.textContent).join('\n')`, selector).Str()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("%s shows %.300q, want %s", selector, text, pattern)
	}
}

// wantWhole fails if the page scrolls sideways, or if an element that the selector finds cuts its content off.
func wantWhole(t *testing.T, page *rod.Page, selector string) {
	t.Helper()
	cut := page.MustEval(`s => [...document.querySelectorAll('html, ' + s)]
		.filter(e => e.checkVisibility() && e.scrollWidth > e.clientWidth + 1).map(e => e.innerText.slice(0, 60))`, selector)
	if len(cut.Arr()) > 0 {
		t.Errorf("cut off: %v", cut)
	}
}

// wantInside fails if an element that the selector finds lies partly beside the screen.
func wantInside(t *testing.T, page *rod.Page, selector string, width int) {
	t.Helper()
	outside := page.MustEval(`(s, width) => [...document.querySelectorAll(s)]
		.filter(e => e.getBoundingClientRect().left < 0 || e.getBoundingClientRect().right > width).map(e => e.textContent)`, selector, width)
	if len(outside.Arr()) > 0 {
		t.Errorf("out of sight: %v", outside)
	}
}

func emulate(t *testing.T, page *rod.Page, media proto.EmulationSetEmulatedMedia) {
	t.Helper()
	if err := media.Call(page); err != nil {
		t.Fatal(err)
	}
}

func testReports(t *testing.T, tab *rod.Page) {
	dir := t.TempDir()
	t.Run("published", func(t *testing.T) {
		path := filepath.Join(dir, "published.html")
		run(t, ".", "lab", "report", "-o", path, "../results/bench.txt")
		page := open(t, tab, path)
		checkFirstScreen(t, page)
	})

	// Each click and reload of the whole published page would cost a browser seconds.
	t.Run("excerpt", func(t *testing.T) {
		saveExcerpt(t, filepath.Join(dir, "excerpt"))
		run(t, dir, "lab", "report", "-o", "excerpt.html", "excerpt")
		page := open(t, tab, filepath.Join(dir, "excerpt.html"))
		checkChoosing(t, page)
		checkFigures(t, page)
		checkOtherMedia(t, page)
	})

	// The names are 35 characters long, and would be markup if they were not kept as text.
	const longName = "<img>encoding_json_v2_Unmarshal_no"
	for file, slowdown := range map[string]int{"old": 1, "new": 2} {
		text := "commit: " + file + "\n"
		for i := range 36 {
			rival, size := i%3, 1+i/3%2
			nanoseconds := 1000*size*(1+rival*slowdown) + i
			text += fmt.Sprintf("BenchmarkDecode/payload=nested_objects/impl=%s%d/n=%dK-2 1 %d ns/op\n", longName, rival, size, nanoseconds)
		}
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var longKey string
	for i := range 36 {
		rival, size := i%2, 1+i/2%3
		longKey += fmt.Sprintf("BenchmarkDecode/impl=%s%d/%s=%de10-2 1 %d ns/op 192 B/op %de9 stmts/op\n",
			longName, rival, strings.Repeat("number_of_nested_objects_", 4), size, 1000*size*(1+rival)+i, 2*size)
	}
	if err := os.WriteFile(filepath.Join(dir, "long-key"), []byte(longKey), 0o666); err != nil {
		t.Fatal(err)
	}
	onPhone := func(t *testing.T, command string) *rod.Page {
		path := filepath.Join(dir, filepath.Base(t.Name())+".html")
		run(t, dir, append([]string{"lab"}, strings.Fields(strings.Replace(command, "FILE", filepath.Base(path), 1))...)...)
		page := open(t, tab, path).MustSetViewport(phoneWidth, phoneHeight, 1, false)
		wantWhole(t, page, "h2, h3, td, th, .legend, .bars, .subject")
		if page.MustHas("img") {
			t.Error("a name did not stay text")
		}
		return page
	}
	t.Run("names", func(t *testing.T) {
		wantText(t, onPhone(t, "report -o FILE old"), ".legend", longName+"2")
	})
	t.Run("long-key", func(t *testing.T) {
		page := onPhone(t, "report -o FILE long-key")
		page.MustElementR("label", "stmts/op").MustElement("input").MustClick()
		wantText(t, page, ".chosen .y", `^2e9\n`)
		wantInside(t, page, ".chosen .plot text, .map td, .chosen td:nth-child(2)", phoneWidth)
		page.MustSetViewport(laptopWidth, laptopHeight, 1, false)
		wantWhole(t, page, ".map, .scroll")

		page.MustElementR("summary", "All figures").MustClick()
		page.MustSetViewport(paperWidth, laptopHeight, 1, false)
		emulate(t, page, proto.EmulationSetEmulatedMedia{Media: "print"})
		wantWhole(t, page, ".map, .scroll")
		lines := page.MustElementR("section > details td", "^192 B$").MustEval(`() => {
			const range = new Range()
			range.selectNodeContents(this)
			return range.getClientRects().length
		}`).Int()
		if lines != 1 {
			t.Errorf("192 B is printed on %d lines", lines)
		}
	})
	t.Run("comparison", func(t *testing.T) {
		page := onPhone(t, "compare -format html -o FILE new old")
		wantText(t, page, ".change", `(?s)no1.*better.*no2.*better.*no0.*same`)
		page.MustElement("#figures summary").MustClick()
		page.MustElement("#figures input").MustInput("BenchmarkDecode/payload=nested_objects/impl=" + longName + "1/n=2K-2")
		wantText(t, page, "#figures output", `^1 of 6 rows$`)
		page.MustElement(".change.same summary").MustFocus()
		page.Keyboard.MustType(input.Enter)
		wantText(t, page, ".change[open]", `old: 1000, 1006, 1012`)

		page.MustSetViewport(paperWidth, laptopHeight, 1, false)
		emulate(t, page, proto.EmulationSetEmulatedMedia{Media: "print"})
		wantText(t, page, "#figures output", `^1 of 6 rows$`)
		overprinted := page.MustEval(`() => [...document.querySelectorAll('.scale text')].map(e => e.getBoundingClientRect())
			.sort((a, b) => a.left - b.left).some((box, i, all) => i > 0 && box.left < all[i - 1].right)`)
		if overprinted.Bool() {
			t.Error("the scale's labels overlap")
		}
	})
	t.Run("trend", func(t *testing.T) {
		page := onPhone(t, "report -o FILE old new")
		wantText(t, page, ".trends li", `1\. new\nworse`)
		page.MustElement(".trends .point").MustFocus()
		wantText(t, page, "#tip", `^old: .* µs \(95% interval`)
	})
	t.Run("commit-filter", func(t *testing.T) {
		const first, second = "1234567890abcdef1234567890abcdef12345678", "abcdef0123456789abcdef0123456789abcdef01"
		text := fmt.Sprintf("commit: %s\nBenchmarkX 1 1 ns/op\ncommit: %s\nBenchmarkX 1 2 ns/op\n", first, second)
		if err := os.WriteFile(filepath.Join(dir, "commits"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		page := onPhone(t, "report -o FILE commits")
		page.MustElement("#values summary").MustClick()
		for _, query := range []string{first, first[:7], second[:8]} {
			page.MustElement("#values input").MustSelectAllText().MustInput(query)
			wantText(t, page, "#values output", `^1 of 2 rows$`)
		}
	})
}

// saveExcerpt writes the published results of Jelly on two shapes.
func saveExcerpt(t *testing.T, path string) {
	published, err := os.ReadFile("../results/bench.txt")
	if err != nil {
		t.Fatal(err)
	}
	wanted := regexp.MustCompile(`(?m)^(pkg: |BenchmarkJelly/\S*shape=(random|tunnel)/).*\n`)
	if err := os.WriteFile(path, bytes.Join(wanted.FindAll(published, -1), nil), 0o666); err != nil {
		t.Fatal(err)
	}
}

func checkFirstScreen(t *testing.T, page *rod.Page) {
	wantText(t, page, ".answer h2", `(?s)Network: \w.*Labels: \w.*Jelly: \w`)
	wantWhole(t, page, ".map, .scroll")
	if bottom := page.MustEval(`() => [...document.querySelectorAll('.answer')].at(2).getBoundingClientRect().bottom`).Int(); bottom > laptopHeight {
		t.Errorf("the three problems' answers end at %d pixels", bottom)
	}
	if height := page.MustEval(`() => document.documentElement.scrollHeight`).Int(); height > 8*laptopHeight {
		t.Errorf("the page is %d pixels long", height)
	}
}

func checkChoosing(t *testing.T, page *rod.Page) {
	const jelly = "#jelly ~ .explorer "
	page.MustElement(`.map a[href="#jelly-solve-tunnel-time"]`).MustClick()
	page.MustElement("#jelly-solve-tunnel-time.chosen")
	page.MustElementR(jelly+"label", "B/op").MustElement("input").MustClick()
	wantText(t, page, jelly+"h3", `^Jelly, solve, tunnel: B/op link$`)

	page.MustElement(jelly + "[aria-label=phase] :checked").MustFocus()
	page.Keyboard.MustType(input.ArrowRight)
	if link := page.MustEval(`() => location.hash`).Str(); link != "#jelly-total-tunnel-b-op" {
		t.Errorf("the choice has the link %q", link)
	}
	page.MustReload().MustWaitLoad()
	wantText(t, page, jelly+"h3", `^Jelly, total, tunnel: B/op link$`)

	page.MustEval(`() => { location.hash = 'jelly-solve-random-time' }`)
	page.MustElement("#jelly-solve-random-time.chosen .point").MustFocus()
	wantText(t, page, "#tip", `^\w+, N = \d+: [\d.]+ .s \(95% interval`)
	page.Keyboard.MustType(input.Escape)
	wantText(t, page, "#tip", `^$`)
	page.MustElement(jelly + ".chosen .curve:last-of-type .point:last-of-type path").MustHover()
	wantText(t, page, "#tip", `N = 1000: `)
}

func checkFigures(t *testing.T, page *rod.Page) {
	figures := page.MustElement("#jelly ~ details")
	figures.MustElement("summary").MustClick()
	wantWhole(t, page, ".scroll")
	scrolled := figures.MustElement(".scroll").MustEval(`() => {
		this.scrollTop = 2000
		return this.scrollTop > 0 && this.querySelector('th').getBoundingClientRect().top == this.getBoundingClientRect().top
	}`)
	if !scrolled.Bool() {
		t.Error("the table's header does not stay in view")
	}
	for _, query := range []string{
		"jelly solve tunnel 100 frontier", "phase=solve shape=tunnel N = 100 impl=frontier",
		"BenchmarkJelly/phase=solve/shape=tunnel/n=100/impl=frontier-2   12   2680000 ns/op",
	} {
		figures.MustElement("input").MustSelectAllText().MustInput(query)
		wantText(t, page, "#jelly ~ details tbody tr", `^solve, tunnel, N = 100\s+frontier`)
		wantText(t, page, "#jelly ~ details output", `^1 of \d+ rows$`)
	}
}

func checkOtherMedia(t *testing.T, page *rod.Page) {
	page.MustSetViewport(phoneWidth, phoneHeight, 1, false)
	wantWhole(t, page, ".bars")
	page.MustElement(`.map td:last-child a[href="#jelly-total-random-time"]`).MustClick()
	wantText(t, page, ".chosen .tapped", `^1000$`)
	wantInside(t, page, ".tapped", phoneWidth)

	page.MustSetViewport(paperWidth, laptopHeight, 1, false)
	emulate(t, page, proto.EmulationSetEmulatedMedia{Media: "print"})
	wantWhole(t, page, ".map, .scroll")

	emulate(t, page, proto.EmulationSetEmulatedMedia{Features: darkMode})
	if colour := page.MustEval(`() => getComputedStyle(document.body).backgroundColor`).Str(); colour != "rgb(20, 23, 26)" {
		t.Errorf("in dark mode the page is %s", colour)
	}

	allowScripts(t, page, false)
	address, _, _ := strings.Cut(page.MustInfo().URL, "#")
	page.MustNavigate("about:blank").MustNavigate(address + "#jelly-total-tunnel-time").MustWait(`() => document.readyState == 'complete'`)
	wantText(t, page, "html:not(.scripted) :is(.answer h2, .view h3)", `(?s)Jelly: \w.*Jelly, total, tunnel: time`)
}
