package compiled

import (
	"bytes"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Position is a line of source.
type Position struct {
	File string // as the compiler saw it: absolute, unless the user asked for -trimpath
	Line int
}

// instruction is a line such as "0x0004 00004 (/m/p.go:4)	INCQ	CX".
type instruction struct {
	address  int
	position Position
	op       string
	operands []string
}

func (s *Symbol) instructions() iter.Seq[instruction] {
	return func(yield func(instruction) bool) {
		for line := range bytes.Lines(s.listing) {
			_, rest, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
			address, rest, _ := strings.Cut(rest, " (")
			place, rest, _ := strings.Cut(rest, ")\t")
			op, operands, _ := strings.Cut(rest, "\t")
			in := instruction{op: op, operands: strings.Split(operands, ", ")}
			in.address, _ = strconv.Atoi(address)
			if colon := strings.LastIndexByte(place, ':'); colon >= 0 {
				in.position.File = place[:colon]
				in.position.Line, _ = strconv.Atoi(place[colon+1:])
			}
			if !yield(in) {
				return
			}
		}
	}
}

// Positions yields the source of each instruction of a function, inlined code included.
// The first is the function's declaration.
func (s *Symbol) Positions() iter.Seq[Position] {
	return func(yield func(Position) bool) {
		for in := range s.instructions() {
			if !yield(in.position) {
				return
			}
		}
	}
}

// ReferencePositions returns, for each of a function's References, the source of the instruction that makes it.
func (s *Symbol) ReferencePositions() []Position {
	code := slices.Collect(s.instructions())
	positions := make([]Position, len(s.offsets))
	for i, offset := range s.offsets {
		if after := sort.Search(len(code), func(k int) bool { return code[k].address > offset }); after > 0 {
			positions[i] = code[after-1].position
		}
	}
	return positions
}

// Copies returns the source of the instructions that move a block of memory, as the copy of a large value does.
func (s *Symbol) Copies() []Position {
	return s.positionsOf(func(in instruction) bool {
		switch in.op {
		case "MOVUPS", "VMOVDQU", "VMOVDQU64", "FLDPQ", "FLDPQ.P":
			return isMemory(in.operands[0])
		case "CALL":
			return slices.Contains([]string{"runtime.memmove(SB)", "runtime.typedmemmove(SB)", "runtime.wbMove(SB)"}, in.operands[0])
		}
		return in.op == "MOVSQ" || in.op == "DUFFCOPY"
	})
}

// IndirectCalls returns the source of the calls through an interface, a type parameter or a function value.
func (s *Symbol) IndirectCalls() []Position {
	return s.positionsOf(func(in instruction) bool { return in.op == "CALL" && !strings.HasSuffix(in.lastOperand(), "(SB)") })
}

func (s *Symbol) positionsOf(matches func(instruction) bool) (positions []Position) {
	for in := range s.instructions() {
		if matches(in) {
			positions = append(positions, in.position)
		}
	}
	return positions
}
