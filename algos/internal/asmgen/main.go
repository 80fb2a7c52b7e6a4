// Asmgen writes the AVX2 assembly of the scan and vector packages.
// It is a module of its own, so that avo stays out of algolab's dependencies.
package main

//go:generate go run . -kernels scan -out ../scan/kernels_amd64.s
//go:generate go run . -kernels vector -out ../vector/kernels_amd64.s

import (
	"flag"
	"fmt"
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	kernels := flag.String("kernels", "", "the package to write for: scan or vector")
	flag.Parse()
	build.ConstraintExpr("!purego")
	switch *kernels {
	case "scan":
		scanKernels()
	case "vector":
		vectorKernels()
	default:
		log.Fatalf("unknown -kernels %q", *kernels)
	}
	build.Generate()
}

// binaryOp is a three-operand vector instruction, in Go's operand order.
type binaryOp func(...operand.Op)

// apply returns a new register that holds op(a, b), where b may be in memory.
func apply(op binaryOp, a, b operand.Op) reg.VecVirtual {
	result := build.YMM()
	op(b, a, result)
	return result
}

// fixed adapts the instructions that avo declares with exactly three operands.
func fixed(op func(a, b, c operand.Op)) binaryOp {
	return func(ops ...operand.Op) { op(ops[0], ops[1], ops[2]) }
}

var (
	and        = fixed(build.VPAND)
	andNot     = fixed(build.VPANDN) // ^a & b
	or         = fixed(build.VPOR)
	xor        = fixed(build.VPXOR)
	splatCache = map[uint32]operand.Mem{}
)

// splat returns a constant vector in memory with value in each 32-bit lane.
func splat(value uint32) operand.Mem {
	if _, ok := splatCache[value]; !ok {
		splatCache[value] = build.GLOBL(fmt.Sprintf("splat%08x", value), build.RODATA|build.NOPTR)
		for i := range 4 {
			build.DATA(8*i, operand.U64(uint64(value)<<32|uint64(value)))
		}
	}
	return splatCache[value]
}

func eachByte(value uint8) operand.Mem  { return splat(uint32(value) * 0x01010101) }
func eachWord(value uint16) operand.Mem { return splat(uint32(value) * 0x00010001) }

func load(from operand.Op) reg.VecVirtual {
	vector := build.YMM()
	build.VMOVDQU(from, vector)
	return vector
}

func zeroVector() reg.VecVirtual {
	vector := build.YMM()
	build.VPXOR(vector, vector, vector)
	return vector
}

func zeroInteger() reg.GPVirtual {
	integer := build.GP64()
	build.XORL(integer.As32(), integer.As32())
	return integer
}

func sliceBase(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }
func sliceLen(name string) reg.Register  { return build.Load(build.Param(name).Len(), build.GP64()) }

// returnIsZero sets the named result to whether vector is all zeros, and returns.
func returnIsZero(vector reg.VecVirtual, result string) {
	isZero := build.GP8()
	build.VPTEST(vector, vector)
	build.SETEQ(isZero)
	build.Store(isZero, build.Return(result))
	leave()
}

func leave() {
	build.VZEROUPPER()
	build.RET()
}
