package lexer

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/algolab/algolab/algos/problem"
)

type number struct {
	value        uint32
	marked       bool // spelled with a decimal mark
	maybeGrouped bool // the mark could also group digits
}

// parse reads a word exactly, by its digits: no floating point rounds a fraction away.
// The fault is empty for a whole number.
func parse(text []byte, decimalCommas bool) (number, problem.Fault) {
	switch {
	case len(text) == 0:
		return number{}, problem.EmptyCell
	case len(text) > longestWord:
		return number{}, problem.TooLong
	case len(text) <= 9 && isDigits(text):
		return number{value: uint32(appendDigits(0, text))}, ""
	}
	s, ok := spell(text, decimalCommas)
	grouped := isGrouped(bytes.TrimPrefix(text, []byte("+")))
	switch {
	case grouped && (!ok || s.exponent < 0), !ok && isDigits(bytes.Join(bytes.FieldsFunc(text, isBlank), nil)):
		return number{}, problem.DigitGrouping
	case !ok:
		return number{}, problem.NotANumber
	case s.digits == 0:
		return number{marked: s.marked}, ""
	case s.negative:
		return number{}, problem.Negative
	case s.exponent < 0:
		return number{}, problem.Fraction
	}
	value := appendDigits(s.digits, []byte("0000000000")[:min(s.exponent, 10)])
	if value > math.MaxUint32 {
		return number{}, problem.OutOfRange
	}
	return number{uint32(value), s.marked, grouped}, ""
}

// appendDigits returns the number spelled by value and then digits, or 2³² if that is less.
func appendDigits(value uint64, digits []byte) uint64 {
	for _, digit := range digits {
		value = min(10*value+uint64(digit-'0'), 1<<32)
	}
	return value
}

// A spelling stands for digits × 10^exponent, where digits was spelled with no final 0.
type spelling struct {
	negative, marked bool
	digits           uint64
	exponent         int
}

func spell(text []byte, decimalCommas bool) (s spelling, ok bool) {
	for _, sign := range []string{"+", "-", "−"} {
		if rest, found := bytes.CutPrefix(text, []byte(sign)); found {
			text, s.negative = rest, sign != "+"
			break
		}
	}
	if at := slices.IndexFunc(text, func(b byte) bool { return b == 'e' || b == 'E' }); at >= 0 {
		exponent, err := strconv.ParseInt(string(text[at+1:]), 10, 24)
		if err != nil {
			return s, false
		}
		text, s.exponent = text[:at], int(exponent)
	}
	whole, fraction := text, []byte(nil)
	if at := slices.IndexFunc(text, func(b byte) bool { return b == '.' || b == ',' && decimalCommas }); at >= 0 {
		whole, fraction, s.marked = text[:at], text[at+1:], true
	}
	ok = isDigits(whole) && (len(fraction) == 0 || isDigits(fraction)) || len(whole) == 0 && isDigits(fraction)
	fraction = bytes.TrimRight(fraction, "0")
	s.exponent -= len(fraction)
	for len(fraction) == 0 && bytes.HasSuffix(whole, []byte("0")) {
		whole, s.exponent = whole[:len(whole)-1], s.exponent+1
	}
	s.digits = appendDigits(appendDigits(0, whole), fraction)
	return s, ok
}

// explain words a fault that parse found.
func explain(fault problem.Fault, text []byte) *problem.InputError {
	found, expected := quote(text), "a whole number"
	switch fault {
	case problem.EmptyCell:
		found, expected = "nothing", "a number in every cell of the row"
	case problem.TooLong:
		return tooLong(found, fmt.Sprintf("%d bytes in a number", longestWord))
	case problem.Negative:
		expected = "0 or more"
	case problem.OutOfRange:
		expected = fmt.Sprintf("a number that does not overflow %d", uint32(math.MaxUint32))
	case problem.DigitGrouping:
		found += ", which may be one number with its digits grouped"
		expected += " written without grouping, as in 2000"
	case problem.NotANumber:
		if whole, fraction, _ := bytes.Cut(text, []byte(",")); isDigits(whole) && isDigits(fraction) {
			expected += "; a comma is a decimal mark only where semicolons separate the cells"
		}
	}
	return &problem.InputError{Fault: fault, Found: found, Expected: expected}
}

// isGrouped reports whether text is digits in groups of three, as in 1,024 or 1 024.
func isGrouped(text []byte) bool {
	for groups := 0; ; groups++ {
		end := slices.IndexFunc(text, func(b byte) bool { return !isDigit(b) })
		if end < 0 {
			return groups > 0 && len(text) == 3
		}
		mark, size := decodeRune(text[end:])
		isMark := isBlank(mark) || mark == ',' || mark == '.' || mark == '\'' || mark == '’'
		if !isMark || end == 0 || end > 3 || groups > 0 && end < 3 || groups == 0 && text[0] == '0' {
			return false
		}
		text = text[end+size:]
	}
}

// groupingEvidence decides whether 2.000 is two or may be two thousand. It is two
// only while the file gives every entry a decimal mark.
type groupingEvidence struct {
	doubt      *problem.InputError // against the first such number
	doubtIndex int64
	unmarked   int // numbers in a row without a mark
}

// unmarkedProof is how many numbers in a row cannot all be sizes or indices.
const unmarkedProof = 4

func (g *groupingEvidence) weigh(n number, startsLine bool) {
	switch {
	case g.unmarked >= unmarkedProof:
	case n.marked:
		g.unmarked = 0
	case startsLine:
		g.unmarked++
	default:
		g.unmarked = unmarkedProof
	}
}

// enforce ends b at the doubtful number, once the evidence is against it.
func (g *groupingEvidence) enforce(b *Block) {
	if g.doubt == nil || g.unmarked < unmarkedProof {
		return
	}
	kept := max(0, g.doubtIndex-b.Start.Numbers)
	lines, _ := slices.BinarySearch(b.LineEnds, uint32(kept+1))
	b.Small, b.Values, b.LineEnds, b.Fault = false, b.Values[:kept], b.LineEnds[:lines], g.doubt
}
