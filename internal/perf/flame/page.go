package flame

import (
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
)

// banner hides the controls that need pprof's server, and says what the page shows.
var banner = template.Must(template.New("banner").Parse(`<body>
<style>
.header .menu-item, .header .title, #action-menu { display: none !important }
#summary { padding: 6px 12px; font-size: 13px; flex: none; max-height: 45vh; overflow: auto }
#summary h2 { font-size: 15px; overflow-wrap: anywhere }
#summary p { margin: 4px 0 }
#summary td, #summary th { padding: 0 8px; text-align: right; white-space: nowrap }
#summary td:last-child, #summary th:last-child { text-align: left }
</style>
<script>addEventListener('contextmenu', event => event.stopPropagation(), true); let framedURL;</script>
<div id="summary">
<h2>{{.Title}}</h2>
<p>{{if .Empty}}This profile has no samples.{{else}}Click a box to zoom to it, and “root” to zoom out.{{end}}
{{if .IsDiff}}Red is cost gained over the base, and green is cost lost.{{end}}</p>
<details{{if .IsDiff}} open{{end}}><summary>{{if .IsDiff}}Functions that gained and lost{{else}}Hottest functions{{end}}</summary>
<table>{{range $i, $row := .Table}}<tr>{{range $row}}{{if $i}}<td>{{.}}</td>{{else}}<th>{{.}}</th>{{end}}{{end}}</tr>
{{end}}</table></details>
</div>`))

var (
	serverLink = regexp.MustCompile(`href="(\./[a-z]*|\?[^"]*)"`)
	pageTitle  = regexp.MustCompile(`(?s)<title>.*?</title>`)
)

// Page returns pprof's interactive flame graph as one self-contained HTML file.
func (g Graph) Page() ([]byte, error) {
	merged, err := g.merged()
	if err != nil {
		return nil, err
	}
	routes, err := webInterface(merged)
	if err != nil {
		return nil, err
	}
	response := httptest.NewRecorder()
	routes.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/flamegraph", nil))
	head, body, found := strings.Cut(response.Body.String(), "<body>")
	if response.Code != http.StatusOK || !found {
		return nil, fmt.Errorf("pprof cannot draw the flame graph: %.200s", response.Body)
	}

	var page strings.Builder
	page.WriteString(pageTitle.ReplaceAllLiteralString(head, "<title>"+template.HTMLEscapeString(g.Title())+`</title><link rel="icon" href="data:,">`))
	err = banner.Execute(&page, struct {
		Title         string
		IsDiff, Empty bool
		Table         [][]string
	}{g.Title(), g.isDiff(), !g.isDiff() && g.sides[0].Empty(), g.table()})

	// The profile's own text comes after the last script's opening, and is left alone.
	data := max(strings.LastIndex(body, "<script"), 0)
	// pprof keeps the zoom in the page's address, which a frame cannot change.
	const push = "history.pushState('', '', url.toString());"
	framable := strings.NewReplacer(push, "try { "+push+" } catch { framedURL = url; }", "new URL(document.URL)", "new URL(framedURL ?? document.URL)")
	page.WriteString(framable.Replace(serverLink.ReplaceAllLiteralString(body[:data], `href="#"`)))
	page.WriteString(body[data:])
	return []byte(page.String()), err
}
