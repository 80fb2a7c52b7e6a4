package input

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/algolab/algolab/algos/problem"
)

type number struct {
	value        uint32
	marked       bool // spelled with a decimal mark
	maybeGrouped bool // the mark could also group digits
}

// number reads a word exactly, by its digits: no floating point rounds a fraction away.
func (w word) number() (number, *problem.InputError) {
	if len(w.text) <= 9 && isDigits(w.text) {
		value, _ := strconv.Atoi(string(w.text))
		return number{value: uint32(value)}, nil
	}
	if len(w.text) == 0 {
		return number{}, &problem.InputError{Fault: problem.EmptyCell, Found: "nothing", Expected: "a number in every cell of the row"}
	}
	s, ok := spell(w.text)
	grouped := isGrouped(bytes.TrimPrefix(w.text, []byte("+")))
	significant := bytes.TrimRight(s.digits, "0")
	zeros := s.exponent + len(s.digits) - len(significant)
	significant = bytes.TrimLeft(significant, "0")
	switch {
	case grouped && (!ok || zeros < 0), !ok && isDigits(bytes.Join(bytes.FieldsFunc(w.text, isBlank), nil)):
		return number{}, groupingFault(w.text)
	case !ok && bytes.IndexByte(w.text, ',') > 0 && isDigits(bytes.Replace(w.text, []byte(","), nil, 1)):
		return number{}, wordFault(problem.NotANumber, w.text, "a whole number; a comma is a decimal mark only where semicolons separate the cells")
	case !ok:
		return number{}, wordFault(problem.NotANumber, w.text, "a whole number")
	case len(significant) == 0:
		return number{marked: s.marked}, nil
	case s.negative:
		return number{}, wordFault(problem.Negative, w.text, "0 or more")
	case zeros < 0:
		return number{}, wordFault(problem.Fraction, w.text, "a whole number")
	}
	value, err := strconv.ParseUint(string(significant)+"0000000000"[:min(zeros, 10)], 10, 32)
	if err != nil {
		return number{}, wordFault(problem.OutOfRange, w.text, fmt.Sprintf("a number that does not overflow %d", uint32(math.MaxUint32)))
	}
	return number{uint32(value), s.marked, grouped}, nil
}

// A spelling stands for digits × 10^exponent.
type spelling struct {
	negative, marked bool
	digits           []byte
	exponent         int
}

func spell(text []byte) (s spelling, ok bool) {
	for _, sign := range []string{"+", "-", "−"} {
		if rest, found := bytes.CutPrefix(text, []byte(sign)); found {
			text, s.negative = rest, sign != "+"
			break
		}
	}
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(string(text[at+1:]), 10, 24)
		if err != nil {
			return s, false
		}
		text, s.exponent = text[:at], int(exponent)
	}
	s.digits = text
	if at := bytes.IndexAny(text, "."+string(rune(decimalComma))); at >= 0 {
		s.digits, s.marked = append(text[:at:at], text[at+1:]...), true
		s.exponent -= len(text) - at - 1
	}
	return s, isDigits(s.digits)
}

func groupingFault(text []byte) *problem.InputError {
	fault := wordFault(problem.DigitGrouping, text, "a whole number written without grouping, as in 2000")
	fault.Found += ", which may be one number with its digits grouped"
	return fault
}

func wordFault(fault problem.Fault, text []byte, expected string) *problem.InputError {
	return &problem.InputError{Fault: fault, Found: quote(bytes.ReplaceAll(text, []byte{decimalComma}, []byte(","))), Expected: expected}
}
