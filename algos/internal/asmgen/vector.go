package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The vector package documents each kernel beside its portable twin.

func vectorKernels() {
	narrow16()
	narrow8()
	widen8()
	halve()
	packNibbles()
	unpackNibbles()
	tally()
	productMatches()
	packedProductMatches()
	leastSum()
	envelopeLength(byteLanes)
	envelopeLength(wordLanes)
	mirrors()
}

// loop runs body at index 0, width, 2·width and so on below length, which is at
// least width. A last step that would pass the end overlaps the one before it.
func loop(length reg.Register, width uint8, body func(index reg.Register)) {
	index := zeroInteger()
	build.SUBQ(operand.U8(width), length)
	build.JEQ(operand.LabelRef("last"))
	build.Label("step")
	body(index)
	build.ADDQ(operand.U8(width), index)
	build.CMPQ(index, length)
	build.JB(operand.LabelRef("step"))
	build.Label("last")
	body(length)
}

// wholeLoop is loop for a body that must not see an element twice: length is a
// positive multiple of width.
func wholeLoop(length reg.Register, width uint8, body func(index reg.Register)) {
	index := zeroInteger()
	build.Label("step")
	body(index)
	build.ADDQ(operand.U8(width), index)
	build.CMPQ(index, length)
	build.JB(operand.LabelRef("step"))
}

func element(base, index reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: size}
}

// packWords narrows the 16 values at from, lanes interleaved, and adds them to seen.
func packWords(from operand.Mem, seen reg.VecVirtual) reg.VecVirtual {
	low, high := load(from), load(from.Offset(32))
	build.VPOR(apply(or, low, high), seen, seen)
	return apply(build.VPACKUSDW, low, high)
}

func narrow16() {
	build.TEXT("narrow16AVX2", build.NOSPLIT, "func(dst []uint16, src []uint32) (fits bool)")
	dst, src, seen := sliceBase("dst"), sliceBase("src"), zeroVector()
	loop(sliceLen("src"), 16, func(i reg.Register) {
		words := packWords(element(src, i, 4), seen)
		build.VPERMQ(operand.U8(0b11_01_10_00), words, words)
		build.VMOVDQU(words, element(dst, i, 2))
	})
	build.VPSRLD(operand.U8(16), seen, seen)
	returnIsZero(seen, "fits")
}

func laneConstant(name string, lanes [8]uint32) operand.Mem {
	table := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i, lane := range lanes {
		build.DATA(4*i, operand.U32(lane))
	}
	return table
}

func narrow8() {
	table := laneConstant("packedOrder", [8]uint32{0, 4, 1, 5, 2, 6, 3, 7})
	build.TEXT("narrow8AVX2", build.NOSPLIT, "func(dst []uint8, src []uint32) (fits bool)")
	dst, src, seen, order := sliceBase("dst"), sliceBase("src"), zeroVector(), load(table)
	loop(sliceLen("src"), 32, func(i reg.Register) {
		from := element(src, i, 4)
		bytes := apply(build.VPACKUSWB, packWords(from, seen), packWords(from.Offset(64), seen))
		build.VMOVDQU(apply(build.VPERMD, order, bytes), element(dst, i, 1))
	})
	build.VPSRLD(operand.U8(8), seen, seen)
	returnIsZero(seen, "fits")
}

// reduce folds the lanes of vector with op and returns the low 32 bits.
func reduce(op binaryOp, vector reg.VecVirtual) reg.GPVirtual {
	other, result := build.XMM(), build.GP64()
	build.VEXTRACTI128(operand.U8(1), vector, other)
	op(other, vector.AsX(), vector.AsX())
	for _, swap := range []operand.U8{0b01_00_11_10, 0b10_11_00_01} {
		build.VPSHUFD(swap, vector.AsX(), other)
		op(other, vector.AsX(), vector.AsX())
	}
	build.VMOVD(vector.AsX(), result.As32())
	return result
}

func tally() {
	build.TEXT("tallyAVX2", build.NOSPLIT, "func(row []uint8) (sum, aboveOne int)")
	row, zero, one, sum, aboveOne := sliceBase("row"), zeroVector(), load(eachByte(1)), zeroVector(), zeroVector()
	wholeLoop(sliceLen("row"), 32, func(i reg.Register) {
		entries := load(element(row, i, 1))
		flags := apply(build.VPMINUB, apply(build.VPSUBUSB, entries, one), one)
		build.VPADDD(apply(fixed(build.VPSADBW), entries, zero), sum, sum)
		build.VPADDD(apply(fixed(build.VPSADBW), flags, zero), aboveOne, aboveOne)
	})
	build.Store(reduce(build.VPADDD, sum), build.Return("sum"))
	build.Store(reduce(build.VPADDD, aboveOne), build.Return("aboveOne"))
	leave()
}

// countProducts adds to matches how many bytes of want are the product of those of x and y.
func countProducts(matches reg.Register, want operand.Op, x, y, evenBytes reg.VecVirtual) {
	// There is no byte multiply, so even and odd bytes take a word multiply each.
	even := apply(and, apply(build.VPMULLW, x, y), evenBytes)
	odd := apply(build.VPMULLW, shiftRight(x, 8), apply(andNot, evenBytes, y))
	equal := build.GP64()
	build.VPMOVMSKB(apply(build.VPCMPEQB, apply(or, even, odd), want), equal.As32())
	build.POPCNTL(equal.As32(), equal.As32())
	build.ADDQ(equal, matches)
}

func shiftRight(words reg.VecVirtual, bits uint8) reg.VecVirtual {
	return apply(build.VPSRLW, words, operand.U8(bits))
}

func productMatches() {
	build.TEXT("productMatchesAVX2", build.NOSPLIT, "func(row, a, b []uint8) (matches int)")
	row, a, b, matches := sliceBase("row"), sliceBase("a"), sliceBase("b"), zeroInteger()
	evenBytes := load(eachWord(0x00ff))
	wholeLoop(sliceLen("row"), 32, func(i reg.Register) {
		countProducts(matches, element(row, i, 1), load(element(a, i, 1)), load(element(b, i, 1)), evenBytes)
	})
	build.Store(matches, build.Return("matches"))
	leave()
}

func packedProductMatches() {
	build.TEXT("packedProductMatchesAVX2", build.NOSPLIT, "func(row, a, b []uint8) (matches int)")
	row, a, b, matches := sliceBase("row"), sliceBase("a"), sliceBase("b"), zeroInteger()
	evenBytes, nibble := load(eachWord(0x00ff)), load(eachByte(15))
	wholeLoop(sliceLen("row"), 32, func(i reg.Register) {
		build.PREFETCHT0(element(row, i, 1).Offset(2048)) // rows come in the order of memory
		build.PREFETCHT0(element(a, i, 1).Offset(512))    // a is a prime's row, which may have left the cache
		want, x, y := load(element(row, i, 1)), load(element(a, i, 1)), load(element(b, i, 1))
		countProducts(matches, apply(and, want, nibble), apply(and, x, nibble), apply(and, y, nibble), evenBytes)
		want, x, y = shiftRight(want, 4), shiftRight(x, 4), shiftRight(y, 4)
		countProducts(matches, apply(and, want, nibble), apply(and, x, nibble), apply(and, y, nibble), evenBytes)
	})
	build.Store(matches, build.Return("matches"))
	leave()
}

func widen(base, index reg.Register) reg.VecVirtual {
	wide := build.YMM()
	build.VPMOVZXWD(element(base, index, 2), wide)
	return wide
}

func leastSum() {
	build.TEXT("leastSumAVX2", build.NOSPLIT, "func(row []uint16, keys []int32) (least int32)")
	row, keys, least := sliceBase("row"), sliceBase("keys"), load(splat(1<<31-1))
	loop(sliceLen("row"), 8, func(i reg.Register) {
		entries := widen(row, i)
		build.VPSLLD(operand.U8(14), entries, entries)
		build.VPMINSD(apply(build.VPADDD, entries, element(keys, i, 4)), least, least)
	})
	build.Store(reduce(build.VPMINSD, least).As32(), build.Return("least"))
	leave()
}

// lanes describes vectors of one unsigned type.
type lanes struct {
	bits                                  uint8
	add, subtract, least, greatest, equal binaryOp // the sums saturate
	each                                  func(value int) operand.Mem
}

var (
	byteLanes = lanes{8, build.VPADDUSB, build.VPSUBUSB, build.VPMINUB, build.VPMAXUB, build.VPCMPEQB,
		func(value int) operand.Mem { return eachByte(uint8(value)) }}
	wordLanes = lanes{16, build.VPADDUSW, build.VPSUBUSW, build.VPMINUW, build.VPMAXUW, build.VPCMPEQW,
		func(value int) operand.Mem { return eachWord(uint16(value)) }}
)

// clamp returns lanes that all hold the nearest value to that in wide's 32-bit lanes.
func (l lanes) clamp(wide reg.VecVirtual) reg.VecVirtual {
	if l.bits == 16 {
		return apply(build.VPACKUSDW, wide, wide)
	}
	words := apply(build.VPACKSSDW, wide, wide)
	return apply(build.VPACKUSWB, words, words)
}

// lifter returns a function that adds the named 32-bit parameter to lanes, and clamps the sums.
func (l lanes) lifter(parameter string) func(operand.Mem) reg.VecVirtual {
	scalar, lift := build.XMM(), build.YMM()
	build.VMOVD(build.Load(build.Param(parameter), build.GP32()), scalar)
	build.VPBROADCASTD(scalar, lift)
	up, down := l.clamp(lift), l.clamp(apply(build.VPSUBD, zeroVector(), lift))
	return func(from operand.Mem) reg.VecVirtual { return apply(l.subtract, apply(l.add, up, from), down) }
}

// envelopeLength also stops at the least and the greatest entry, which clamping could match wrongly.
func envelopeLength(l lanes) {
	build.TEXT(fmt.Sprintf("envelopeLength%dAVX2", l.bits), build.NOSPLIT,
		fmt.Sprintf("func(row, a, b []uint%d, liftA, liftB int32) (length int)", l.bits))
	row, a, b, length, matches := sliceBase("row"), sliceBase("a"), sliceBase("b"), build.GP64(), build.GP64()
	liftA, liftB, size := l.lifter("liftA"), l.lifter("liftB"), l.bits/8
	low, high := load(l.each(1)), load(l.each(1<<l.bits-2))
	loop(sliceLen("row"), 32/size, func(i reg.Register) {
		build.PREFETCHT0(element(b, i, size).Offset(512)) // b is an old row, which may have left the cache
		envelope := apply(l.greatest, liftA(element(a, i, size)), liftB(element(b, i, size)))
		unclamped := apply(l.equal, apply(l.least, apply(l.greatest, envelope, low), high), envelope)
		equal := apply(l.equal, envelope, element(row, i, size))
		build.VPMOVMSKB(apply(and, equal, unclamped), matches.As32())
		build.MOVQ(i, length)
		build.XORL(operand.U32(1<<32-1), matches.As32())
		build.JNE(operand.LabelRef("count"))
	})
	build.Label("count")
	build.TZCNTL(matches.As32(), matches.As32())
	build.SHRL(operand.U8(size/2), matches.As32())
	build.ADDQ(matches, length)
	build.Store(length, build.Return("length"))
	leave()
}

func halve() {
	build.TEXT("halveAVX2", build.NOSPLIT, "func(dst []uint8, src []uint16) (fits bool)")
	dst, src, seen := sliceBase("dst"), sliceBase("src"), zeroVector()
	loop(sliceLen("src"), 32, func(i reg.Register) {
		low, high := load(element(src, i, 2)), load(element(src, i, 2).Offset(32))
		build.VPOR(apply(or, low, high), seen, seen)
		bytes := apply(build.VPACKUSWB, low, high)
		build.VPERMQ(operand.U8(0b11_01_10_00), bytes, bytes)
		build.VMOVDQU(bytes, element(dst, i, 1))
	})
	build.VPSRLW(operand.U8(8), seen, seen)
	returnIsZero(seen, "fits")
}

func packNibbles() {
	build.TEXT("packAVX2", build.NOSPLIT, "func(dst, low, high []uint8) (fits bool)")
	dst, low, high, seen := sliceBase("dst"), sliceBase("low"), sliceBase("high"), zeroVector()
	loop(sliceLen("dst"), 32, func(i reg.Register) {
		x, y := load(element(low, i, 1)), load(element(high, i, 1))
		build.VPOR(apply(or, x, y), seen, seen)
		build.VPSLLW(operand.U8(4), y, y)
		build.VMOVDQU(apply(or, x, y), element(dst, i, 1))
	})
	returnIsZero(apply(and, seen, eachByte(0xf0)), "fits")
}

func unpackNibbles() {
	build.TEXT("unpackAVX2", build.NOSPLIT, "func(low, high, packed []uint8)")
	low, high, packed, nibble := sliceBase("low"), sliceBase("high"), sliceBase("packed"), load(eachByte(15))
	loop(sliceLen("packed"), 32, func(i reg.Register) {
		pairs := load(element(packed, i, 1))
		build.VMOVDQU(apply(and, pairs, nibble), element(low, i, 1))
		build.VMOVDQU(apply(and, shiftRight(pairs, 4), nibble), element(high, i, 1))
	})
	leave()
}

func widen8() {
	build.TEXT("widen8AVX2", build.NOSPLIT, "func(dst []uint16, src []uint8)")
	dst, src := sliceBase("dst"), sliceBase("src")
	loop(sliceLen("src"), 32, func(i reg.Register) {
		for half := range 2 {
			words := build.YMM()
			build.VPMOVZXBW(element(src, i, 1).Offset(16*half), words)
			build.VMOVDQU(words, element(dst, i, 2).Offset(32*half))
		}
	})
	leave()
}

// mirrors compares 8 rows with 8 columns, 16 entries of each at a step. Three
// rounds of interleaving transpose the two 8×8 squares that the rows hold.
func mirrors() {
	build.TEXT("mirrorsAVX2", build.NOSPLIT, "func(rows, columns []uint16, stride, length int) (ok bool)")
	rows, columns, wrong := sliceBase("rows"), sliceBase("columns"), zeroVector()
	stride := build.Load(build.Param("stride"), build.GP64())
	build.ADDQ(stride, stride)
	loop(build.Load(build.Param("length"), build.GP64()), 16, func(i reg.Register) {
		var lines [8]reg.VecVirtual
		at := build.GP64()
		build.LEAQ(element(rows, i, 2), at)
		for line := range lines {
			lines[line] = load(operand.Mem{Base: at})
			build.ADDQ(stride, at)
		}
		for range 3 {
			var mixed [8]reg.VecVirtual
			for line := range 4 {
				mixed[2*line] = apply(build.VPUNPCKLWD, lines[line], lines[line+4])
				mixed[2*line+1] = apply(build.VPUNPCKHWD, lines[line], lines[line+4])
			}
			lines = mixed
		}
		build.MOVQ(i, at)
		build.IMULQ(stride, at)
		build.ADDQ(columns, at)
		for _, line := range lines {
			mirror := build.YMM()
			build.VBROADCASTI128(operand.Mem{Base: at}, mirror)
			build.VINSERTI128(operand.U8(1), element(at, stride, 8), mirror, mirror)
			build.VPOR(apply(xor, line, mirror), wrong, wrong)
			build.ADDQ(stride, at)
		}
	})
	returnIsZero(wrong, "ok")
}
