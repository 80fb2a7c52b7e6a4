package report

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/algolab/algolab/internal/perf/units"
)

// The colours are Okabe and Ito's, which stay distinct under colour blindness,
// less their yellow. Lines differ by marker as well.
var (
	palette = []color.RGBA{{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {0, 114, 178, 255}, {213, 94, 0, 255}, {0, 0, 0, 255}}
	markers = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.CrossGlyph{}, draw.SquareGlyph{}}
)

// assignStyles gives each implementation one style, with a colour that none of
// its rivals has while the palette lasts.
func (r *Report) assignStyles() {
	r.styles = map[string]int{}
	for _, implementation := range r.implementations {
		taken := map[int]bool{}
		for _, g := range r.Groups {
			for _, rival := range g.Implementations {
				if style, ok := r.styles[rival]; ok && slices.Contains(g.Implementations, implementation) {
					taken[style] = true
				}
			}
		}
		for r.styles[implementation] = 0; taken[r.styles[implementation]]; {
			r.styles[implementation]++
		}
	}
}

func (r *Report) colourOf(implementation string) color.RGBA {
	return palette[r.styles[implementation]%len(palette)]
}

// A chart is narrow enough that its text needs no shrinking on a phone.
const (
	chartWidth, plotHeight = 280, 200
	legendRow              = 14
	legendColumns          = 2
)

var sans = font.From(font.Font{Typeface: "Liberation", Variant: "Sans"}, 10)

type errorPoints struct {
	plotter.XYs
	plotter.YErrors
}

// chart draws time against size on log–log axes, as SVG.
func (r *Report) chart(g *Group, s *Series) ([]byte, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text = strings.TrimSuffix(g.Name+"/"+s.Name, "/"), r.sizeKey
	p.Title.TextStyle.Font, p.X.Label.TextStyle.Font, p.X.Tick.Label.Font, p.Y.Tick.Label.Font = sans, sans, sans, sans
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(s.sizeTicks), plot.TickerFunc(timeTicks)
	rules := plotter.NewGrid()
	rules.Vertical.Color, rules.Horizontal.Color = color.Gray{225}, color.Gray{225}
	p.Add(rules)

	rows := (len(s.Growth) + legendColumns - 1) / legendColumns
	height := vg.Length(plotHeight + legendRow*rows + 4)
	svg := vgsvg.New(chartWidth, height)
	canvas := draw.New(svg)
	canvas.FillPolygon(color.White, []vg.Point{{}, {X: chartWidth}, {X: chartWidth, Y: height}, {Y: height}})
	for i, growth := range s.Growth {
		line, dots, err := r.addCurve(p, s, growth.Implementation)
		if err != nil {
			return nil, err
		}
		legend := plot.NewLegend()
		legend.TextStyle.Font, legend.Left = sans, true
		legend.Add(growth.Implementation, line, dots)
		legend.Draw(draw.Crop(canvas, vg.Length(20+i%legendColumns*chartWidth/legendColumns), 0, vg.Length(2+legendRow*(rows-1-i/legendColumns)), 0))
	}
	p.Y.Min, p.Y.Max = p.Y.Min/1.3, p.Y.Max*1.3
	p.Draw(draw.Crop(canvas, 2, -6, height-plotHeight, -2))
	var out bytes.Buffer
	if _, err := svg.WriteTo(&out); err != nil {
		return nil, err
	}
	text := out.Bytes()[max(0, bytes.Index(out.Bytes(), []byte("<svg"))):]
	return bytes.ReplaceAll(text, []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,sans-serif")), nil
}

func (r *Report) addCurve(p *plot.Plot, s *Series, implementation string) (*plotter.Line, *plotter.Scatter, error) {
	sizes, times := s.points(implementation)
	points := errorPoints{make(plotter.XYs, len(sizes)), make(plotter.YErrors, len(sizes))}
	for i, time := range times {
		if points.XYs[i] = (plotter.XY{X: sizes[i], Y: time.Value}); time.Interval != nil {
			// Two wild samples give an interval that would flatten the chart.
			points.YErrors[i].Low, points.YErrors[i].High = min(time.Value-time.Interval.Low, 0.9*time.Value), min(time.Interval.High-time.Value, 9*time.Value)
		}
	}
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, nil, err
	}
	bars, err := plotter.NewYErrorBars(points)
	if err != nil {
		return nil, nil, err
	}
	colour := r.colourOf(implementation)
	line.Color, dots.Color, bars.Color, line.Width = colour, colour, colour, 1.5
	dots.Shape, dots.Radius = markers[r.styles[implementation]%len(markers)], 3
	p.Add(line, bars, dots)
	return line, dots, nil
}

// sizeTicks marks the measured sizes, and labels those that have room.
func (s *Series) sizeTicks(low, high float64) (ticks []plot.Tick) {
	labelled := 0.0
	for _, w := range s.Workloads {
		if w.Size < low || w.Size > high {
			continue
		}
		tick := plot.Tick{Value: w.Size}
		if math.Log(w.Size/labelled) > math.Log(high/low)*0.03*float64(len(formatSize(w.Size))+1) {
			tick.Label, labelled = formatSize(w.Size), w.Size
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

var trailingZeros = regexp.MustCompile(`(\.\d*[1-9])0+ |\.0+ `)

func timeTicks(low, high float64) (ticks []plot.Tick) {
	multiples := []float64{1}
	if high/low < 5 {
		multiples = []float64{1, 1.5, 2, 3, 5, 7}
	} else if high/low < 100 {
		multiples = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power++ {
		for _, multiple := range multiples {
			if value := multiple * math.Pow(10, power); low <= value && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: trailingZeros.ReplaceAllString(units.Seconds(value), "$1 ")})
			}
		}
	}
	return ticks
}

var notInFileName = regexp.MustCompile(`(\w+=)|[^A-Za-z0-9_]+`)

// Charts returns each chart as SVG, by a file name such as jelly-solve-random.svg.
func (r *Report) Charts() (map[string][]byte, error) {
	charts := map[string][]byte{}
	for _, g := range r.Groups {
		for _, s := range g.Series {
			if len(s.Growth) == 0 {
				continue
			}
			stem := strings.Join(strings.Fields(strings.ToLower(notInFileName.ReplaceAllString(g.Name+" "+s.Name, " "))), "-")
			file := stem + ".svg"
			for copies := 2; charts[file] != nil; copies++ {
				file = fmt.Sprintf("%s-%d.svg", stem, copies)
			}
			var err error
			if charts[file], err = r.chart(g, s); err != nil {
				return nil, err
			}
		}
	}
	return charts, nil
}
