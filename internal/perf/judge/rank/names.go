package rank

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Part is one piece of a benchmark's name. Sort/impl=quick,n=8/random has three
// after the function's name: impl=quick and n=8 at level 1, and random at level 2.
type Part struct {
	Key, Value string // Key is empty for a bare part such as random

	level     int
	separator string // what stood before it in the name
}

func (p Part) String() string {
	if p.Key == "" {
		return p.Value
	}
	return p.Key + "=" + p.Value
}

// splitName returns the parts that follow the function's name.
func splitName(name string) (parts []Part) {
	for i, text := range strings.Split(name, "/")[1:] {
		pieces := strings.Split(text, ",")
		if slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(piece, "=") }) {
			pieces = []string{text}
		}
		separator := "/"
		for _, piece := range pieces {
			part := Part{Value: piece, level: i + 1, separator: separator}
			if key, value, keyed := strings.Cut(piece, "="); keyed && key != "" {
				part.Key, part.Value = key, value
			}
			parts = append(parts, part)
			separator = ","
		}
	}
	return parts
}

// joinParts spells parts as they were in the name.
func joinParts(parts []Part) string {
	var name strings.Builder
	for i, part := range parts {
		if i > 0 && part.level == parts[i-1].level {
			name.WriteString(part.separator)
		} else if i > 0 {
			name.WriteString("/")
		}
		name.WriteString(part.String())
	}
	return name.String()
}

var (
	sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?(?:e\+?\d+)?)(?:([KkMG])i?)?B?$`)
	sizeFactors = map[string]float64{"": 1, "k": 1000, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}
	// sizeKeys are the keys that are taken for a size, the likeliest first.
	sizeKeys = []string{"n", "N", "size", "Size", "len", "Len", "length", "bytes", "count", "items"}
)

// NoSize is the position of a workload that has no place on an axis. It sorts before every size.
const NoSize = -1

// parseSize reads 100, 1e6 or 4K. It returns NoSize for anything else.
func parseSize(text string) float64 {
	if !startsWithDigit(text) {
		return NoSize
	}
	if whole, err := strconv.ParseUint(text, 10, 53); err == nil { // most sizes, and far quicker
		return float64(whole)
	}
	match := sizePattern.FindStringSubmatch(text)
	if match == nil {
		return NoSize
	}
	size, err := strconv.ParseFloat(match[1], 64)
	if err != nil || size > 1e18 {
		return NoSize
	}
	return size * sizeFactors[match[2]]
}

func isSize(text string) bool { return parseSize(text) != NoSize }

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// cutSize takes fast-100 or fast_100 apart.
func cutSize(part Part) (word, size Part, found bool) {
	at := strings.LastIndexAny(part.Value, "-_")
	if part.Key != "" || at < 1 || startsWithDigit(part.Value) || !isSize(part.Value[at+1:]) {
		return word, size, false
	}
	word = Part{Value: part.Value[:at], level: part.level, separator: part.separator}
	size = Part{Value: part.Value[at+1:], level: part.level, separator: part.Value[at : at+1]}
	return word, size, true
}

// separateSizes splits parts such as fast-100 into a word and a size. One name cannot
// tell that from utf-8, so it looks at the whole level: every part there must end in a
// number, and either two words share a number or the word is one such as "size".
func separateSizes(names [][]Part) {
	type evidence struct {
		wordBySize      map[string]string
		likely, refuted bool
	}
	levels := map[int]*evidence{}
	for _, parts := range names {
		for _, part := range parts {
			if levels[part.level] == nil {
				levels[part.level] = &evidence{wordBySize: map[string]string{}}
			}
			level := levels[part.level]
			word, size, found := cutSize(part)
			if !found {
				level.refuted = true
				continue
			}
			other, shared := level.wordBySize[size.Value]
			if shared && other != word.Value || slices.Contains(sizeKeys, word.Value) {
				level.likely = true
			}
			level.wordBySize[size.Value] = word.Value
		}
	}
	for i, parts := range names {
		var separated []Part
		for _, part := range parts {
			if level := levels[part.level]; level.likely && !level.refuted {
				word, size, _ := cutSize(part)
				separated = append(separated, word, size)
			} else {
				separated = append(separated, part)
			}
		}
		names[i] = separated
	}
}

// rejoinValues mends values of key that hold a slash, as impl=encoding/json does. The bare
// words after a value belong to it, unless some of them follow every value, as inputs would.
func rejoinValues(names [][]Part, key string) {
	values := map[string]bool{}
	valuesBefore := map[string]map[string]bool{}
	for _, parts := range names {
		if at, end := wordsAfter(parts, key); at >= 0 {
			words := joinParts(parts[at+1 : end])
			if valuesBefore[words] == nil {
				valuesBefore[words] = map[string]bool{}
			}
			valuesBefore[words][parts[at].Value] = true
			values[parts[at].Value] = true
		}
	}
	for words, before := range valuesBefore {
		if words != "" && len(before) == len(values) {
			return
		}
	}
	for i, parts := range names {
		if at, end := wordsAfter(parts, key); end > at+1 {
			parts[at].Value += "/" + joinParts(parts[at+1:end])
			names[i] = slices.Delete(parts, at+1, end)
		}
	}
}

// wordsAfter returns the index of the part with a key, or -1, and the end of the bare words that follow it.
func wordsAfter(parts []Part, key string) (at, end int) {
	at = indexOfKey(parts, key)
	end = at + 1
	for at >= 0 && end < len(parts) && parts[end].isWord() {
		end++
	}
	return at, end
}

func indexOfKey(parts []Part, key string) int {
	return slices.IndexFunc(parts, func(p Part) bool { return p.Key == key })
}

// isWord reports whether a part is bare, and could be the name of an implementation.
func (p Part) isWord() bool { return p.Key == "" && !startsWithDigit(p.Value) }
