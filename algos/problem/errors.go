package problem

import (
	"errors"
	"fmt"
	"strings"
)

// A Fault is a kind of bad input. An [InputError] wraps its fault, so
// errors.Is(err, problem.Asymmetric) works.
type Fault string

// The kinds of bad input.
const (
	Empty           Fault = "empty input"
	Truncated       Fault = "truncated input"
	TrailingData    Fault = "data after the end"
	RowLength       Fault = "row of the wrong length"
	NotText         Fault = "not text"
	NotANumber      Fault = "not a number"
	Fraction        Fault = "fraction"
	Negative        Fault = "negative number"
	DigitGrouping   Fault = "ambiguous digit grouping"
	EmptyCell       Fault = "empty cell"
	OutOfRange      Fault = "number out of range"
	BadSize         Fault = "bad size"
	Asymmetric      Fault = "asymmetric matrix"
	NonZeroDiagonal Fault = "non-zero diagonal"
	Repeated        Fault = "repeated value"
	NoSolution      Fault = "no solution"
	TooLong         Fault = "too much text"
	NotStrict       Fault = "not the contest's exact format"
)

func (f Fault) Error() string { return string(f) }

// A Cell is a place in a matrix, counted from 1. Column 0 means the whole row.
type Cell struct{ Row, Column int }

func (c Cell) String() string {
	if c.Column == 0 {
		return fmt.Sprintf("row %d", c.Row)
	}
	return fmt.Sprintf("row %d, column %d", c.Row, c.Column)
}

// An InputError says why an input has no answer.
type InputError struct {
	Fault Fault
	// File, Line, Column and Case locate the fault in text, counting from 1.
	// They are zero where unknown, as for a value built by hand. Column counts
	// characters; it is unknown for an entry of a large matrix whose text is gone.
	File               string
	Line, Column, Case int
	// Cells are the entries at fault. Line and Column are those of the first.
	Cells           []Cell
	Found, Expected string
}

func (e *InputError) Error() string {
	place := e.File
	if e.Line > 0 {
		if place == "" {
			place = "input"
		}
		place += fmt.Sprintf(":%d", e.Line)
		if e.Column > 0 {
			place += fmt.Sprintf(":%d", e.Column)
		}
	}
	var parts []string
	if place != "" {
		parts = append(parts, place)
	}
	if e.Case > 0 {
		parts = append(parts, fmt.Sprintf("case %d", e.Case))
	}
	if len(e.Cells) > 0 {
		parts = append(parts, e.Cells[0].String())
	}
	return strings.Join(append(parts, string(e.Fault), "found "+e.Found+"; expected "+e.Expected), ": ")
}

func (e *InputError) Unwrap() error { return e.Fault }

// ErrArgument marks a request that is wrong whatever the input's quality, such
// as an unknown name or a size that a problem does not have.
var ErrArgument = errors.New("bad argument")

// An UnknownNameError reports a name that is not in a list. It wraps [ErrArgument].
type UnknownNameError struct {
	Kind, Name string
	Known      []string
}

func (e *UnknownNameError) Error() string {
	return fmt.Sprintf("unknown %s %q; known: %s", e.Kind, e.Name, strings.Join(e.Known, ", "))
}

func (e *UnknownNameError) Unwrap() error { return ErrArgument }

// Find returns the item with the given name, or an [UnknownNameError] of that kind.
func Find[Item any](kind, name string, items []Item, nameOf func(Item) string) (found Item, err error) {
	for _, item := range items {
		if nameOf(item) == name {
			return item, nil
		}
	}
	return found, &UnknownNameError{kind, name, convert(items, nameOf)}
}
