package report

import (
	"bytes"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/render/escape"
)

// A style is the colour and the shape that stand for one implementation. They count from 1, and 0 is none.
type style int

// colours is how many the style sheet has. There are fewer shapes, so the pairs repeat late.
const colours = 8

var shapes = []string{
	"M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", // circle
	"M-3.6-3.6h7.2v7.2h-7.2z",           // square
	"M0-5 4.8 3.5h-9.6z",                // triangle
	"M0-5 5 0 0 5-5 0z",                 // diamond
	"M0 5 4.8-3.5h-9.6z",                // triangle on its tip
}

// Class is the style's class in the style sheet.
func (s style) Class() string { return fmt.Sprintf("s%d", (s-1)%colours+1) }

func (s style) shape() string { return `<path d="` + shapes[int(s-1)%len(shapes)] + `"/>` }

// Marker is the style's shape, to stand in a line of text.
func (s style) Marker() template.HTML {
	if s == 0 {
		return ""
	}
	return template.HTML(`<svg class="marker ` + s.Class() + `" viewBox="-6 -6 12 12" aria-hidden="true">` + s.shape() + `</svg>`)
}

// A chart is curves over two axes. Every position in it is a share of the plot's
// width or height, so that a page can stretch the plot and leave its text alone.
type chart struct {
	Title, XTitle  string
	xTicks, yTicks []tick
	Curves         []curve
	bands          []band
	gaps           []tick // places with no value, each with its tip
}

type tick struct {
	at    float64
	label string
}

type curve struct {
	Name   string
	Style  style
	points []point
}

type point struct {
	x, y      float64
	low, high float64 // the ends of y's interval
	tip       string  // shown on hover and focus
}

func newPoint(x float64, up axis, e verdict.Estimate, tip string) point {
	p := point{x: x, y: up.place(e.Value), tip: tip}
	if e.Interval != nil {
		p.low, p.high = up.place(e.Interval.Low), up.place(e.Interval.High)
	}
	return p
}

// A band marks a stretch of the horizontal axis.
type band struct {
	from, to     float64
	class, label string
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// fromTop turns a height, which counts upwards, into a position in SVG.
func fromTop(share float64) string { return percent(1 - share) }

// Plot returns the axes and curves for a page, which sets the title and the legend as HTML.
func (c *chart) Plot() template.HTML {
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg class="plot" role="group" aria-label="%s">`, escape.HTML(c.Title))
	c.writePlot(&out, `<g class="point" tabindex="0" role="img" data-tip aria-label="%s">`)
	out.WriteString("</svg>")
	return template.HTML(out.String())
}

// writePlot starts each point with openPoint, a format that is given the point's tip.
func (c *chart) writePlot(out *bytes.Buffer, openPoint string) {
	for _, b := range c.bands {
		fmt.Fprintf(out, `<rect class="band %s" x="%s" width="%s" height="100%%"/><text class="band-label" x="%s" y="-4">%s</text>`,
			b.class, percent(b.from), percent(b.to-b.from), percent((b.from+b.to)/2), escape.HTML(b.label))
	}
	for _, t := range c.yTicks {
		fmt.Fprintf(out, `<line class="rule" x2="100%%" y1="%s" y2="%[1]s"/><text class="y" x="-6" y="%[1]s" dy="4">%s</text>`,
			fromTop(t.at), escape.HTML(t.label))
	}
	for _, t := range c.xTicks {
		fmt.Fprintf(out, `<line class="rule" x1="%s" x2="%[1]s" y2="100%%"/><text class="x" x="%[1]s" y="100%%" dy="16">%s</text>`,
			percent(t.at), escape.HTML(t.label))
	}
	fmt.Fprintf(out, `<text class="x" x="50%%" y="100%%" dy="33">%s</text>`, escape.HTML(c.XTitle))
	for _, gap := range c.gaps {
		fmt.Fprintf(out, openPoint, escape.HTML(gap.label))
		fmt.Fprintf(out, `<text class="x" x="%s" y="100%%" dy="-2">×</text></g>`, percent(gap.at))
	}
	for _, curve := range c.Curves {
		fmt.Fprintf(out, `<g class="curve %s">`, curve.Style.Class())
		for i, p := range curve.points {
			if i > 0 {
				writeLine(out, curve.points[i-1].x, curve.points[i-1].y, p.x, p.y)
			}
			if p.low != p.high {
				writeLine(out, p.x, p.low, p.x, p.high)
			}
		}
		for _, p := range curve.points {
			fmt.Fprintf(out, openPoint, escape.HTML(p.tip))
			fmt.Fprintf(out, `<svg x="%s" y="%s">%s</svg></g>`, percent(p.x), fromTop(p.y), curve.Style.shape())
		}
		out.WriteString("</g>\n")
	}
}

func writeLine(out *bytes.Buffer, x1, y1, x2, y2 float64) {
	fmt.Fprintf(out, `<line x1="%s" y1="%s" x2="%s" y2="%s"/>`, percent(x1), fromTop(y1), percent(x2), fromTop(y2))
}

// The measures of a chart that is a file of its own, in pixels.
const (
	fileWidth      = 480
	fileMargin     = 12
	filePlotLeft   = 72
	filePlotWidth  = 384
	filePlotHeight = 240
	fileAxisHeight = 44
	fileLineHeight = 17
	// fileLineLength is how many characters of the title or the legend go on a line.
	fileLineLength = 54
)

// file returns the chart as a whole SVG file, with its title above and its legend below.
func (c *chart) file() []byte {
	var body bytes.Buffer
	y := fileMargin / 2
	writeLines := func(class string, x int, text string) {
		for _, line := range breakLines(escape.Printable(text), fileLineLength) {
			y += fileLineHeight
			fmt.Fprintf(&body, `<text class="%s" x="%d" y="%d">%s</text>`+"\n", class, x, y, escape.HTML(line))
		}
	}
	writeLines("title", fileMargin, c.Title)
	y += fileMargin
	fmt.Fprintf(&body, `<svg class="plot" x="%d" y="%d" width="%d" height="%d">`, filePlotLeft, y, filePlotWidth, filePlotHeight)
	c.writePlot(&body, `<g class="point"><title>%s</title>`)
	body.WriteString("</svg>\n")
	y += filePlotHeight + fileAxisHeight - fileMargin
	for _, curve := range c.Curves {
		fmt.Fprintf(&body, `<g class="marker %s" transform="translate(%d %d)">%s</g>`,
			curve.Style.Class(), fileMargin+6, y+fileLineHeight-4, curve.Style.shape())
		writeLines("legend", fileMargin+18, curve.Name)
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" class="chart-file" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">
<style>%s</style>
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, fileWidth, y+fileMargin, chartStyle, &body)
}

// breakLines breaks text after spaces, and inside a word only if that is longer than a line.
func breakLines(text string, length int) (lines []string) {
	line := ""
	for _, word := range strings.SplitAfter(text, " ") {
		for piece := range slices.Chunk([]rune(word), length) {
			if line != "" && uniseg.StringWidth(line+string(piece)) > length {
				lines = append(lines, line)
				line = ""
			}
			line += string(piece)
		}
	}
	return append(lines, line)
}
