package policy

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// ParseThreshold returns the fraction for 5% or 5. It refuses 0.05, which could be a fraction or a percentage.
// The error reads on from the setting's name: "takes a percentage such as…".
func ParseThreshold(text string) (float64, error) {
	number, marked := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if err != nil || !(percent >= 0) || math.IsInf(percent, 0) || !marked && 0 < percent && percent < 1 {
		return 0, fmt.Errorf("takes a percentage such as 5%%, not %q", text)
	}
	return percent / 100, nil
}

// ParseUnits returns a list of units in go test's spellings, or nil if it has "all".
// An item may itself be a list, with commas or spaces. With no unit at all, the result is empty but not nil.
func ParseUnits(list []string) []string {
	units := []string{}
	for _, unit := range strings.Fields(strings.ReplaceAll(strings.Join(list, ","), ",", " ")) {
		units = append(units, goTestSpelling(unit))
	}
	if slices.Contains(units, "all") {
		return nil
	}
	return units
}

// goTestSpelling translates benchstat's units.
func goTestSpelling(unit string) string {
	switch unit {
	case "sec/op":
		return results.Time
	case "B/s":
		return results.Throughput
	}
	return unit
}
