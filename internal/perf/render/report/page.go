package report

import (
	"bytes"
	"embed"
	"html/template"
	"sync"

	"github.com/algolab/algolab/internal/perf/render/escape"
)

var (
	//go:embed assets/*.html
	templates embed.FS
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/chart.css
	chartStyle string
	//go:embed assets/page.js
	pageScript string
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(chartStyle + pageStyle) },
		"script": func() template.JS { return template.JS(pageScript) },
		"text":   escape.Printable,
	}).ParseFS(templates, "assets/*.html"))
})

// renderPage fills in one of the templates. The page is one file that needs no network.
func renderPage[Content any](name string, content Content) ([]byte, error) {
	var out bytes.Buffer
	err := pages().ExecuteTemplate(&out, name, content)
	return out.Bytes(), err
}
