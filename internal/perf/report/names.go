package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A name is a benchmark's name taken apart.
type name struct {
	group, implementation string
	// workload is the parts but for the implementation, and series also lacks the size.
	workload, series string
	size             float64
	guessed          bool // no key named the implementation
}

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?(?:e\+?\d+)?)(?:([KkMG])i?)?B?$`)

// parseSize reads 100, 1e6 or 4K. It returns 0 for anything else.
func parseSize(text string) float64 {
	match := sizePattern.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	size, err := strconv.ParseFloat(match[1], 64)
	if err != nil || size > 1e18 {
		return 0
	}
	return size * map[string]float64{"": 1, "k": 1000, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}[match[2]]
}

// parseName uses the keys where the name has them. Otherwise the last bare
// number is the size, and the last other bare part the implementation.
func parseName(full string, options Options) name {
	parts := strings.Split(full, "/")
	n := name{group: parts[0], implementation: parts[0]}
	parts = parts[1:]
	find := func(key string, bare func(string) bool) (index int, value string, keyed bool) {
		index = -1
		for i, part := range parts {
			if value, ok := strings.CutPrefix(part, key+"="); ok {
				return i, value, true
			}
			if !strings.Contains(part, "=") && bare(part) {
				index, value = i, part
			}
		}
		return index, value, false
	}
	if i, value, keyed := find(options.ImplementationKey, func(part string) bool { return !sizePattern.MatchString(part) }); i >= 0 {
		n.implementation, n.guessed, parts = value, !keyed, slices.Delete(parts, i, i+1)
	}
	n.workload = strings.Join(parts, "/")
	if i, value, _ := find(options.SizeKey, sizePattern.MatchString); i >= 0 {
		if n.size = parseSize(value); n.size > 0 {
			parts = slices.Delete(parts, i, i+1)
		}
	}
	n.series = strings.Join(parts, "/")
	return n
}
