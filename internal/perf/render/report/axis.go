package report

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/algolab/algolab/internal/perf/render/units"
)

// An axis places values between 0 and 1.
type axis struct {
	low, high   float64
	logarithmic bool
}

// axisMargin is the share of an axis that is left empty at each end.
const axisMargin = 0.05

// axisFor is logarithmic if the values are positive and far apart. Otherwise it is
// linear, and spans at least a fifth of their size, so that noise does not fill it.
func axisFor(values []float64) axis {
	low, high := slices.Min(values), slices.Max(values)
	if low > 0 && high > 3*low {
		return axis{low, high, true}
	}
	if low == 0 && high == 0 {
		return axis{0, 1, false}
	}
	lacking := max(0, max(-low, high)/5-(high-low))
	return axis{low - lacking/2, high + lacking/2, false}
}

// place puts a value beyond the axis at its nearer end.
func (a axis) place(value float64) float64 {
	share := (value - a.low) / (a.high - a.low)
	if a.logarithmic {
		share = math.Log(max(value, 0)/a.low) / math.Log(a.high/a.low)
	}
	if math.IsNaN(share) {
		return 0.5
	}
	return min(max(axisMargin+share*(1-2*axisMargin), 0), 1)
}

// maxTicks is how many labels a vertical axis has room for.
const maxTicks = 8

var trailingZeros = regexp.MustCompile(`(\.\d*[1-9])0+\b|\.0+\b`)

// ticks marks the values that are round in a unit.
func (a axis) ticks(unit string) (ticks []tick) {
	base := 1000.0
	if units.IsMemory(unit) {
		base = 1024
	}
	values := a.evenSteps(base)
	if a.logarithmic {
		values = a.powers(base)
	}
	stride := (len(values) + maxTicks - 1) / maxTicks
	for i := 0; i < len(values); i += stride {
		label := valueLabel(values[i], unit)
		if len(ticks) == 0 || label != ticks[len(ticks)-1].label {
			ticks = append(ticks, tick{a.place(values[i]), label})
		}
	}
	return ticks
}

func valueLabel(value float64, unit string) string {
	label := trailingZeros.ReplaceAllString(units.Value(value, unit), "$1")
	number, suffix, hasSuffix := strings.Cut(label, " ")
	if scaled, err := strconv.ParseFloat(number, 64); err == nil && hasSuffix {
		return shortLabel(number, scaled) + " " + suffix
	}
	return shortLabel(label, value)
}

// longestLabel is how many characters of a number fit beside a plot.
const longestLabel = 6

// shortLabel returns a number's label or, if that is too long, one such as 2.5e9.
func shortLabel(label string, value float64) string {
	if len(label) <= longestLabel && !strings.Contains(label, "e-") {
		return label
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', 2, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return trailingZeros.ReplaceAllString(mantissa, "$1") + "e" + strconv.Itoa(power)
}

// shortTitle cuts an axis's title to what fits under the narrowest plot.
func shortTitle(title string) string {
	const longest = 40
	if runes := []rune(title); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return title
}

// powers returns those of 1, 10, 100, base and so on that lie on the axis, with 2 and 5 between them if they are few.
func (a axis) powers(base float64) (values []float64) {
	multiples := []float64{1, 10, 100}
	if a.high < 200*a.low {
		multiples = []float64{1, 2, 5, 10, 20, 50, 100, 200, 500}
	}
	for power := powerBelow(a.low, base); power > 0 && power <= a.high; power *= base {
		for _, multiple := range multiples {
			if at := a.place(multiple * power); 0 < at && at < 1 {
				values = append(values, multiple*power)
			}
		}
	}
	return values
}

func (a axis) evenSteps(base float64) (values []float64) {
	scale := powerBelow(max(-a.low, a.high), base)
	span := (a.high - a.low) / scale
	step := powerBelow(span/2, 10)
	if span > 10*step {
		step *= 5
	} else if span > 5*step {
		step *= 2
	}
	step *= scale
	first := math.Ceil(a.low / step)
	for i := 0.0; i < maxTicks && (first+i)*step <= a.high; i++ {
		values = append(values, (first+i)*step)
	}
	return values
}

func powerBelow(value, base float64) float64 {
	return math.Pow(base, math.Floor(math.Log(value)/math.Log(base)))
}

// characterShare is a character's share of the width of the narrowest plot, a phone's.
const characterShare = 0.028

// withRoom drops the ticks of a horizontal axis whose labels would touch the label of an earlier tick.
func withRoom(ticks []tick) (kept []tick) {
	reach := func(t tick) float64 { return characterShare * float64(uniseg.StringWidth(t.label)+1) / 2 }
	for _, t := range ticks {
		if !slices.ContainsFunc(kept, func(other tick) bool { return math.Abs(t.at-other.at) < reach(t)+reach(other) }) {
			kept = append(kept, t)
		}
	}
	return kept
}
