package cmd_test

import (
	"path/filepath"
	"testing"

	"github.com/go-rod/rod"
)

func testComparison(t *testing.T, tab *rod.Page) {
	path := filepath.Join(t.TempDir(), "comparison.html")
	run(t, "testdata/stored/v3/review", "sh", "-c", `lab compare -format html -o "$0" old.txt new.txt; [ $? = 1 ]`, path)
	page := open(t, tab, path)
	wantText(t, page, ".outcome", `^regression: `)
	wantText(t, page, ".change:has(.flamed) .subject", `^Sum ns/op: .* flame graph$`)
	page.MustSetViewport(phoneWidth, phoneHeight, 1, true)
	wantWhole(t, page, ".change > summary")

	page.MustSetViewport(laptopWidth, 200, 1, false)
	page.MustEval(`() => { location.hash = document.querySelector('.change').id }`)
	if page.MustEval(`() => document.querySelector(':target').getBoundingClientRect().top < document.querySelector('.scale').getBoundingClientRect().bottom`).Bool() {
		t.Error("a link to a row puts it under the scale")
	}
}
