package flame

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string

	pageTemplate = template.Must(template.New("page").Parse(pageHTML))
)

// pageData is what page.js draws from. A figure is an array: the new value, and in a diff the old.
type pageData struct {
	Unit string `json:"unit"`
	// Worth is the figure of an average sample, by which the script rounds. It is 0 without sampling.
	Worth     []float64      `json:"worth"`
	Functions []pageFunction `json:"functions"`
	// Each box is its depth, its function's index, 1 if it clearly changed, and its figure.
	Boxes [][]float64 `json:"boxes"`
}

type pageFunction struct {
	Folders string     `json:"folders,omitempty"` // the rest of the full name
	Name    string     `json:"name"`
	Layer   layer      `json:"layer,omitempty"`
	Self    []float64  `json:"self"`
	Total   []float64  `json:"total"`
	Files   []pageFile `json:"files,omitempty"`
}

// A pageFile is a function's lines in one file. Its slices run in parallel, which keeps the page small.
type pageFile struct {
	Name    string   `json:"name"`
	OnlyOld bool     `json:"onlyOld,omitempty"`
	Newer   bool     `json:"newer,omitempty"`
	Numbers []int    `json:"numbers"`
	Texts   []string `json:"texts"`
	// A line's costs are its self figure and then its total one, or nothing if it has no samples.
	Costs [][]float64 `json:"costs"`
	// These are by a line's number.
	Runs      map[int]string   `json:"runs,omitempty"`
	Decisions map[int][]string `json:"decisions,omitempty"`
}

// Page returns the interactive flame graph as one HTML file that needs no network.
func (g Graph) Page() ([]byte, error) {
	functions := g.costs()
	byFunction, byLine := g.functionTable(functions), g.lineTable(functions)
	notes := slices.Concat(g.notes(byFunction), g.Causes)
	boxes, omitted := g.boxes()
	if omitted > 0 {
		notes = append(notes, fmt.Sprintf("The %d narrowest boxes are not drawn. Their cost is in their callers.", omitted))
	}
	var page bytes.Buffer
	err := pageTemplate.Execute(&page, struct {
		Title, Headline        string
		Notes                  []string
		IsDiff, IsCount, Empty bool
		Tables                 []hotList
		Data                   pageData
		Style                  template.CSS
		Script                 template.JS
	}{
		Title: g.Title(), Headline: g.headline(), Notes: notes,
		IsDiff: g.isDiff(), IsCount: g.isCount(), Empty: len(functions) == 0,
		Tables: []hotList{byLine, byFunction},
		Data:   g.pageData(functions, boxes),
		Style:  template.CSS(pageCSS), Script: template.JS(pageJS),
	})
	return page.Bytes(), err
}

func (g Graph) pageData(functions map[string]*functionCost, boxes []*box) pageData {
	total := g.total()
	data := pageData{Unit: g.unit().base, Functions: []pageFunction{{Name: "root", Self: g.figure(cost{}), Total: g.figure(total)}}}
	for i := range g.sides {
		data.Worth = append(data.Worth, significant(g.worth(total, i), sampledDigits))
	}
	index := map[string]int{"": 0}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		index[name] = len(data.Functions)
		data.Functions = append(data.Functions, g.pageFunction(functions[name]))
	}
	for _, b := range boxes {
		changed, deviations := 0.0, partDeviations
		if b.depth == 0 {
			deviations = totalDeviations
		}
		if g.isDiff() && g.changed(b.total, deviations) {
			changed = 1
		}
		data.Boxes = append(data.Boxes, append([]float64{float64(b.depth), float64(index[b.function]), changed}, g.figure(b.total)...))
	}
	return data
}

func (g Graph) pageFunction(function *functionCost) pageFunction {
	shown := pageFunction{Self: g.figure(function.self), Total: g.figure(function.total)}
	shown.Folders, shown.Name = splitFolders(function.name)
	var file *pageFile
	for _, line := range slices.SortedFunc(maps.Values(function.lines), compareLines) {
		shown.Layer = layerOf(line.file)
		isClutter := line.onlyOld() && line.total == (cost{}) && function.total.value[newSide] != 0
		if line.shownNumber() == 0 || isClutter {
			continue
		}
		if file == nil || file.Name != line.file || file.OnlyOld != line.onlyOld() {
			newer := slices.ContainsFunc(g.sides, func(s side) bool { return s.excerpts[place{function.name, line.file}].Newer })
			shown.Files = append(shown.Files, pageFile{Name: line.file, OnlyOld: line.onlyOld(), Newer: newer, Runs: map[int]string{}, Decisions: map[int][]string{}})
			file = &shown.Files[len(shown.Files)-1]
		}
		costs := []float64{}
		if line.total != (cost{}) {
			costs = append(g.figure(line.self), g.figure(line.total)...)
		}
		file.Numbers = append(file.Numbers, line.shownNumber())
		file.Texts = append(file.Texts, line.text)
		file.Costs = append(file.Costs, costs)
		if runs := line.facts.runs(); runs != "" {
			file.Runs[line.shownNumber()] = runs
		}
		if len(line.facts.Decisions) > 0 {
			file.Decisions[line.shownNumber()] = line.facts.Decisions
		}
	}
	return shown
}

func (g Graph) figure(c cost) (values []float64) {
	digits := sampledDigits
	if g.isCount() {
		digits = countDigits
	}
	for i := range g.sides {
		values = append(values, significant(c.value[i], digits))
	}
	return values
}
