package compiled

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// HasEmptyLoop reports whether a function in the test binary of pkg holds a loop of which the compiler left
// only the counting. The function is named as in a profile. It knows the instructions of amd64 and arm64,
// and finds no such loop elsewhere.
func (m *Module) HasEmptyLoop(ctx context.Context, pkg, function string) (bool, error) {
	chosen := []string{pkg} // it holds the instances of generic functions, wherever they are declared
	if path, _ := SplitName(function); path != pkg && path != pkg+"_test" {
		chosen = append(chosen, path)
	}
	c, err := m.compile(ctx, []string{pkg}, chosen, "-S=1")
	if err != nil {
		return false, err
	}
	if err := c.err(); err != nil {
		return false, err
	}
	found := false
	for _, output := range c.output {
		symbols, _ := parseListing(output) // the function is then not found
		for _, s := range symbols {
			if s.Kind != Function || !hasProfileName(s, function) {
				continue
			}
			found = true
			if hasEmptyLoop(slices.Collect(s.instructions())) {
				return true, nil
			}
		}
	}
	if !found {
		return false, fmt.Errorf("the tests of %s have no compiled function %s", pkg, function)
	}
	return false, nil
}

// hasProfileName allows for profiles that shorten type arguments to "[...]".
func hasProfileName(s *Symbol, name string) bool {
	return s.Name == name || typeArguments.ReplaceAllLiteralString(s.Name, "[...]") == name
}

func hasEmptyLoop(code []instruction) bool {
	for end, in := range code {
		target, isBranch := in.branchTarget()
		if !isBranch || target > in.address {
			continue
		}
		start := slices.IndexFunc(code, func(in instruction) bool { return in.address == target })
		if start >= 0 && onlyCounts(withoutChecks(code, start, end)) {
			return true
		}
	}
	return false
}

// withoutChecks returns a loop without the checks for a panic, which the compiler must keep even of work that it has removed.
func withoutChecks(code []instruction, start, end int) (loop []instruction) {
	hasChecks := false
	for i, in := range code[start : end+1] {
		target, isBranch := in.branchTarget()
		switch {
		case in.isNilCheck():
			hasChecks = true
		case isBranch && in.op != "JMP" && (panicsAt(code, target) || start+i+1 < len(code) && panicsAt(code, code[start+i+1].address)):
			if hasChecks = true; len(loop) > 0 && loop[len(loop)-1].compares() {
				loop = loop[:len(loop)-1]
			}
		case !in.doesNothing():
			loop = append(loop, in)
		}
	}
	// What was loaded only for a check goes with it.
	for i := len(loop) - 1; i >= 0 && hasChecks; i-- {
		if !loop[i].loads() {
			continue
		}
		register := loop[i].lastOperand()
		next := slices.IndexFunc(loop[i+1:], func(in instruction) bool { return slices.Contains(in.operands, register) })
		if next < 0 || loop[i+1+next].loads() {
			loop = slices.Delete(loop, i, i+1)
		}
	}
	return loop
}

// panicsAt reports whether the code at an address does nothing but panic.
func panicsAt(code []instruction, address int) bool {
	for _, in := range code {
		target, isBranch := in.branchTarget()
		switch {
		case in.address < address || in.doesNothing() || strings.HasPrefix(in.op, "MOV"):
		case isBranch && in.op == "JMP" && target > in.address:
			address = target
		default:
			return in.op == "CALL" && strings.HasPrefix(in.operands[0], "runtime.panic")
		}
	}
	return false
}

func (in instruction) isNilCheck() bool {
	return in.op == "TESTB" && in.operands[0] == "AL" && isMemory(in.lastOperand()) || in.loads() && in.lastOperand() == "R27"
}

func (in instruction) compares() bool {
	return strings.HasPrefix(in.op, "CMP") && len(in.operands) == 2 && !strings.HasPrefix(in.op, "CMPXCHG") || strings.HasPrefix(in.op, "TEST")
}

func (in instruction) loads() bool {
	return strings.HasPrefix(in.op, "MOV") && isMemory(in.operands[0]) && !isMemory(in.lastOperand())
}

// onlyCounts reports whether a loop steps one register, and ends by one test of it against a limit that it may load.
// A second counter, a second test, or a load that the test does not use is the benchmark's work.
func onlyCounts(loop []instruction) bool {
	var counters, loaded, read, tested []string
	exits := 0
	for _, in := range loop {
		_, isBranch := in.branchTarget()
		switch {
		case isBranch && in.op == "JMP":
		case isBranch:
			exits++
			tested = append(tested, in.operands...) // arm64 can test a register as it branches
		case in.isStep():
			counters = append(counters, in.lastOperand())
		case in.compares():
			tested = append(tested, in.operands...)
			read = append(read, in.operands...)
		case in.loads():
			loaded = append(loaded, in.lastOperand())
			read = append(read, in.operands[0])
		default:
			return false
		}
	}
	if exits != 1 || len(counters) != 1 || len(loaded) > 1 {
		return false
	}
	for _, register := range append(loaded, counters...) {
		// An address that moves with the loop makes it a search.
		inAddress := func(operand string) bool { return isMemory(operand) && strings.Contains(operand, "("+register) }
		if !slices.Contains(tested, register) || slices.ContainsFunc(read, inAddress) {
			return false
		}
	}
	return true
}

func (in instruction) lastOperand() string {
	return in.operands[len(in.operands)-1]
}

// branchTarget relies on the listing's form: only an address in the function is a bare number.
func (in instruction) branchTarget() (address int, ok bool) {
	address, err := strconv.Atoi(in.lastOperand())
	return address, err == nil
}

func (in instruction) doesNothing() bool {
	switch in.op {
	case "NOP", "NOOP", "PCDATA", "FUNCDATA", "PCALIGN", "PCALIGNMAX":
		return true
	case "XCHGL": // these two mark where a call was inlined
		return slices.Equal(in.operands, []string{"AX", "AX"})
	case "HINT":
		return in.operands[0] == "$0"
	}
	return false
}

// isStep reports whether the instruction adds 1 or -1 to a register.
func (in instruction) isStep() bool {
	register := in.lastOperand()
	switch in.op {
	case "INCQ", "INCL", "DECQ", "DECL":
		return !isMemory(register)
	case "ADD", "ADDW", "SUB", "SUBW":
		return in.operands[0] == "$1" && in.operands[1] == register
	}
	return false
}

func isMemory(operand string) bool {
	return strings.HasSuffix(operand, ")")
}
