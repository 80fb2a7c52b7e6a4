package main

import (
	"encoding/binary"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The small kernel writes numbers of one or two digits as bytes. It has three
// loops, each cheaper and more particular than the one before:
//
//	general  any plain text
//	spaced   only digits and spaces, as within a long row
//	single   digits and spaces that alternate
//
// A loop hands a block that it cannot take to the one before it, and tries the one
// after it when the last blocks would have suited that.

func smallKernel(blanks operand.Mem) {
	s := newScanner("smallAVX2", "uint8", 1, byteTable(), blanks)
	s.generalLoop()
	s.spacedLoop()
	s.singleLoop()
	build.Label("done")
	s.finish()
}

// secondGroup is the offset in byteTable of the shuffles that read a vector's bytes 8 to 15.
const secondGroup = 8 * 256

// byteTable is packTable for lanes of one byte.
func byteTable() operand.Mem {
	table := build.GLOBL("bytes", build.RODATA|build.NOPTR)
	for entry := range 2*256 + 1 { // the last only pads the load of the one before it
		shuffle := make([]byte, 0, 8)
		for lane := range 8 {
			if entry>>lane&1 == 1 {
				shuffle = append(shuffle, byte(entry/256*8+lane))
			}
		}
		build.DATA(8*entry, operand.U64(binary.LittleEndian.Uint64(shuffle[:8])))
	}
	return table
}

func (s scanner) generalLoop() {
	build.Label("enterGeneral")
	// Lines that never leave two blocks in a row unbroken are not worth leaving for.
	recent, earlier := build.GP64(), build.GP64()
	build.MOVQ(operand.U32(1), earlier)
	build.Label("general")
	low, high := s.convert(0), s.convert(32)
	ends, newlines := endBits(low, high), newlineBits(low, high)
	build.MOVQ(earlier, recent)
	build.ORQ(newlines, recent)
	build.MOVQ(newlines, earlier)
	s.recordLines(newlines, ends)
	s.storeBytes(apply(build.VPACKUSWB, low.groups[0], high.groups[0]), ends, [4]int{0, 2, 1, 3})
	s.nextBlock()
	build.JAE(operand.LabelRef("done"))
	build.TESTQ(recent, recent)
	build.JNE(operand.LabelRef("general"))
	// Only the general loop sees a CR without its LF.
	build.CMPB(operand.Mem{Base: s.text, Disp: -1}, operand.U8('\r'))
	build.JEQ(operand.LabelRef("general"))
}

func (s scanner) spacedLoop() {
	at := func(offset int) operand.Mem { return operand.Mem{Base: s.text, Disp: offset} }
	build.Label("enterSpaced")
	space, tens := load(eachByte(' ')), load(eachWord(1<<8|10))
	// This loop finds three digits by the middle one, and the others by the last. That would miss those that end here.
	build.VPMAXUB(apply(build.VPMINUB, apply(build.VPMINUB, load(at(0)), at(-1)), at(-2)), s.longest, s.longest)
	build.Label("spaced")
	var here, isDigit, others, values, noEnd [2]reg.VecVirtual
	for i := range 2 {
		here[i] = load(at(32 * i))
		isDigit[i] = s.digitBytes(here[i])
		others[i] = apply(andNot, isDigit[i], apply(xor, here[i], space))
	}
	anyOther := apply(or, others[0], others[1])
	build.VPTEST(anyOther, anyOther)
	build.JNE(operand.LabelRef("enterGeneral"))
	for i := range 2 {
		before, nextIsDigit := load(at(32*i-1)), s.digitBytes(load(at(32*i+1)))
		// Saturation turns spaces into zeros. What is left above 9 is no digit.
		pair := build.YMM()
		build.VPBLENDVB(highIsDigit(here[i]), here[i], before, pair)
		build.VPSUBUSB(s.zero, pair, pair)
		build.VPMAXUB(pair, s.worst, s.worst)
		values[i] = apply(build.VPMADDUBSW, pair, tens)

		followed := apply(and, isDigit[i], nextIsDigit)
		build.VPMAXUB(apply(and, followed, before), s.longest, s.longest)
		noEnd[i] = apply(build.VPCMPEQW, followed, isDigit[i])
	}
	ends := build.GP64()
	build.VPMOVMSKB(apply(build.VPACKSSWB, noEnd[0], noEnd[1]), ends.As32())
	build.NOTL(ends.As32())
	s.storeBytes(apply(build.VPACKUSWB, values[0], values[1]), ends, [4]int{0, 1, 2, 3})
	s.nextBlock()
	build.JAE(operand.LabelRef("done"))
	build.CMPL(ends.As32(), operand.I8(-1))
	build.JNE(operand.LabelRef("spaced"))
}

func (s scanner) singleLoop() {
	// A full block of numbers came before, so the text goes on with a space and a
	// digit, either at this block's start or from the byte before.
	first := build.GP64()
	build.MOVBLZX(operand.Mem{Base: s.text}, first.As32())
	build.SHRL(operand.U8(4), first.As32()) // bit 4 is set in a digit and clear in a space
	build.ANDL(operand.U8(1), first.As32())
	build.NEGQ(first)
	pairsAt := func(offset int) operand.Mem { return operand.Mem{Base: s.text, Index: first, Scale: 1, Disp: offset} }
	spaceAndZero, most := load(eachWord('0'<<8|' ')), load(eachWord(9<<8))

	build.Label("single")
	low, high := apply(xor, spaceAndZero, pairsAt(0)), apply(xor, spaceAndZero, pairsAt(32))
	excess := apply(build.VPSUBUSB, apply(build.VPMAXUB, low, high), most)
	build.VPTEST(excess, excess)
	build.JNE(operand.LabelRef("enterSpaced"))
	build.CMPB(pairsAt(scanBlock), operand.U8(' '))
	build.JNE(operand.LabelRef("enterSpaced"))
	build.VPSRLW(operand.U8(8), low, low)
	build.VPSRLW(operand.U8(8), high, high)
	digits := apply(build.VPACKUSWB, low, high)
	build.VPERMQ(operand.U8(0b11_01_10_00), digits, digits)
	build.VMOVDQU(digits, operand.Mem{Base: s.values, Index: s.total, Scale: 1})
	build.ADDQ(operand.U8(scanBlock/2), s.total)
	s.nextBlock()
	build.JB(operand.LabelRef("single"))
}

// storeBytes stores the values whose lanes have a bit in ends. The values are four
// groups of eight as a pack leaves them, and endsByte says which byte of ends each has.
func (s scanner) storeBytes(values reg.VecVirtual, ends reg.GPVirtual, endsByte [4]int) {
	upper := build.XMM()
	build.VEXTRACTI128(operand.U8(1), values, upper)
	for _, group := range []int{0, 2, 1, 3} { // the text's order
		set, packed := build.GP64(), build.XMM()
		build.RORXL(operand.U8(8*endsByte[group]), ends.As32(), set.As32())
		build.MOVBLZX(set.As8L(), set.As32())
		shuffle := operand.Mem{Base: s.packs, Index: set, Scale: 8, Disp: group % 2 * secondGroup}
		build.VPSHUFB(shuffle, []operand.Op{values.AsX(), upper}[group/2], packed)
		build.VMOVQ(packed, operand.Mem{Base: s.values, Index: s.total, Scale: 1})
		build.POPCNTL(set.As32(), set.As32())
		build.ADDQ(set, s.total)
	}
}
