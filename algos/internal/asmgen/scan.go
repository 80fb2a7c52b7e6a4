package main

import (
	"encoding/binary"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Two adjacent bytes hold at most one number's last digit. So each 16-bit lane
// computes the number that would end in it, from loads that reach further and
// further back, and a byte shuffle then packs the lanes where one does end.
// Faults only accumulate, so that the loop's one real branch is its own.

const (
	scanBlock  = 64
	scanMargin = 16
)

func scanKernels() {
	packs, blanks := packTable(), blankTable()
	smallKernel(blanks)
	scanKernel("twoDigitsAVX2", 1, widenTable(), blanks)
	scanKernel("fourDigitsAVX2", 2, packs, blanks)
	scanKernel("eightDigitsAVX2", 4, packs, blanks)
}

// packTable has, for each set of 8 lanes, the shuffle that moves them to the front.
func packTable() operand.Mem {
	table := build.GLOBL("packs", build.RODATA|build.NOPTR)
	for set := range 256 {
		shuffle := make([]byte, 0, 16)
		for lane := range byte(8) {
			if set>>lane&1 == 1 {
				shuffle = append(shuffle, 2*lane, 2*lane+1)
			}
		}
		data(16*set, shuffle[:16])
	}
	return table
}

// widenTable is packTable for lanes of one byte, which it also widens to four.
func widenTable() operand.Mem {
	table := build.GLOBL("widens", build.RODATA|build.NOPTR)
	for set := range 256 {
		shuffle := make([]byte, 0, 32)
		for lane := range byte(8) {
			if set>>lane&1 == 1 {
				shuffle = append(shuffle, lane, 0x80, 0x80, 0x80)
			}
		}
		data(32*set, shuffle[:16])
		data(32*set+16, shuffle[16:32])
	}
	return table
}

// blankTable maps the low four bits of each blank to that blank.
func blankTable() operand.Mem {
	table := build.GLOBL("blanks", build.RODATA|build.NOPTR)
	lane := make([]byte, 16)
	for _, blank := range []byte(" \t\n\r") {
		lane[blank&15] = blank
	}
	data(0, lane)
	data(16, lane)
	return table
}

func data(offset int, lane []byte) {
	build.DATA(offset, operand.U64(binary.LittleEndian.Uint64(lane)))
	build.DATA(offset+8, operand.U64(binary.LittleEndian.Uint64(lane[8:])))
}

// scanner holds the registers of one kernel.
type scanner struct {
	pairs                      int // of digits in the longest number
	text, limit, values, total reg.Register
	lineEnds                   reg.Register
	lines                      reg.GPVirtual
	packs                      reg.Register
	belowZero, newline         operand.Op
	blanks, zero               reg.VecVirtual
	// worst is the greatest distance of a non-blank from '0'; longest is the
	// greatest of the least bytes in each run one longer than a number may be.
	worst, longest reg.VecVirtual
}

// half is what 32 bytes of text gave.
type half struct {
	groups   []reg.VecVirtual // four digits a lane, the last four first
	ends     reg.VecVirtual
	newlines reg.GPVirtual
}

// newScanner starts a kernel whose values have the given type.
func newScanner(name, valueType string, pairs int, packs, blanks operand.Mem) scanner {
	build.TEXT(name, build.NOSPLIT, "func(values []"+valueType+", lineEnds []uint32, window []byte, known int) (total, lines int, ok bool)")
	s := scanner{
		pairs: pairs, text: sliceBase("window"), limit: sliceLen("window"), values: sliceBase("values"),
		total: build.Load(build.Param("known"), build.GP64()), packs: build.GP64(),
		lineEnds: sliceBase("lineEnds"), lines: zeroInteger(),
		blanks: load(blanks), zero: load(eachByte('0')), worst: zeroVector(), longest: zeroVector(),
		belowZero: eachByte('0' - 1), newline: eachByte('\n'),
	}
	if pairs == 1 { // else registers are short
		s.belowZero, s.newline = load(s.belowZero), load(s.newline)
	}
	build.LEAQ(packs, s.packs)
	build.LEAQ(operand.Mem{Base: s.text, Index: s.limit, Scale: 1, Disp: -scanMargin}, s.limit)
	build.ADDQ(operand.U8(scanMargin), s.text)
	return s
}

func scanKernel(name string, pairs int, packs, blanks operand.Mem) {
	s := newScanner(name, "uint32", pairs, packs, blanks)
	build.Label("block")
	low, high := s.convert(0), s.convert(32)
	ends := endBits(low, high)
	s.recordLines(newlineBits(low, high), ends)
	if pairs == 1 {
		s.packBytes(low, high, ends)
	} else {
		s.pack(low, ends)
		s.pack(high, ends)
	}
	s.nextBlock()
	build.JB(operand.LabelRef("block"))
	s.finish()
}

// endBits has a bit for each lane of a block in which a number ends.
func endBits(low, high half) reg.GPVirtual {
	ends, order := build.GP64(), apply(build.VPACKSSWB, low.ends, high.ends)
	build.VPERMQ(operand.U8(0b11_01_10_00), order, order)
	build.VPMOVMSKB(order, ends.As32())
	return ends
}

// newlineBits has a bit for each LF of a block.
func newlineBits(low, high half) reg.GPVirtual {
	build.SHLQ(operand.U8(32), high.newlines)
	build.ORQ(high.newlines, low.newlines)
	return low.newlines
}

// nextBlock moves on, and sets the flags to "below" if text is left.
func (s scanner) nextBlock() {
	build.ADDQ(operand.U8(scanBlock), s.text)
	build.CMPQ(s.text, s.limit)
}

func (s scanner) finish() {
	build.Store(s.total, build.Return("total"))
	build.Store(s.lines, build.Return("lines"))
	notPlain, tooLong := apply(build.VPSUBUSB, s.worst, eachByte(9)), apply(build.VPSUBUSB, s.longest, eachByte('0'-1))
	returnIsZero(apply(or, notPlain, tooLong), "ok")
}

func (s scanner) convert(offset int) half {
	at := func(delta int) operand.Mem { return operand.Mem{Base: s.text, Disp: offset + delta} }
	here, before := load(at(0)), load(at(-1))
	h := half{newlines: s.validate(here, before)}
	least := apply(build.VPMINUB, here, before)
	for back := 2; back <= 2*s.pairs; back++ {
		build.VPMINUB(at(-back), least, least)
	}
	build.VPMAXUB(least, s.longest, s.longest)

	// A lane's number ends in its second byte if that is a digit, else in its first.
	late := highIsDigit(here)
	choose := func(early, lateBytes operand.Op) reg.VecVirtual {
		chosen := build.YMM()
		build.VPBLENDVB(late, lateBytes, early, chosen)
		return chosen
	}
	lastAndNext := choose(here, at(1))
	h.ends = apply(build.VPCMPEQW, s.digitBytes(lastAndNext), eachWord(0x00ff))

	var inNumber, previous reg.VecVirtual
	for pair := range s.pairs {
		var text reg.VecVirtual
		if pair == 0 {
			text = choose(before, here)
		} else {
			text = choose(load(at(-2*pair-1)), at(-2*pair))
			unbroken := apply(and, apply(build.VPCMPEQW, s.digitBytes(previous), eachWord(0xffff)), highIsDigit(text))
			if pair > 1 {
				build.VPAND(inNumber, unbroken, unbroken)
			}
			inNumber = unbroken
		}
		previous = text
		value := apply(build.VPMADDUBSW, apply(build.VPSUBUSB, text, s.zero), eachWord(1<<8|10))
		if pair > 0 {
			build.VPAND(inNumber, value, value)
		}
		if pair%2 == 0 {
			h.groups = append(h.groups, value)
		} else {
			build.VPADDW(apply(build.VPMULLW, value, eachWord(100)), h.groups[pair/2], h.groups[pair/2])
		}
	}
	return h
}

func (s scanner) digitBytes(text reg.VecVirtual) reg.VecVirtual {
	return apply(build.VPCMPGTB, text, s.belowZero)
}

func highIsDigit(text reg.VecVirtual) reg.VecVirtual {
	return apply(build.VPCMPGTW, text, eachWord('0'<<8-1))
}

// validate notes stray bytes and lone CRs, and returns a bit for each LF.
func (s scanner) validate(here, before reg.VecVirtual) reg.GPVirtual {
	isBlank := apply(build.VPCMPEQB, apply(build.VPSHUFB, s.blanks, here), here)
	isNewline := apply(build.VPCMPEQB, here, s.newline)
	digit := apply(andNot, isBlank, apply(build.VPSUBB, here, s.zero))
	loneReturn := apply(andNot, isNewline, apply(build.VPCMPEQB, before, eachByte('\r')))
	build.VPMAXUB(apply(or, digit, loneReturn), s.worst, s.worst)
	newlines := build.GP64()
	build.VPMOVMSKB(isNewline, newlines.As32())
	return newlines
}

// recordLines stores one line end whether or not the block has any, and keeps it
// if so. Only a block with several takes the branch.
func (s scanner) recordLines(newlines, ends reg.GPVirtual) {
	build.Label("line")
	count := build.GP64()
	build.TZCNTQ(newlines, count)
	build.INCQ(count)
	build.SHRQ(operand.U8(1), count)
	build.BZHIQ(count, ends, count)
	build.POPCNTQ(count, count)
	build.ADDQ(s.total, count)
	build.MOVL(count.As32(), operand.Mem{Base: s.lineEnds, Index: s.lines, Scale: 4})
	build.CMPQ(newlines, operand.U8(1))
	build.SBBQ(operand.I8(-1), s.lines) // the carry is set when there is no newline
	build.BLSRQ(newlines, newlines)
	build.JNE(operand.LabelRef("line"))
}

// nextSet shifts 8 bits out of ends, and returns them as an offset into the table.
func nextSet(ends reg.GPVirtual, entryBits uint8) reg.GPVirtual {
	set := build.GP64()
	build.MOVBLZX(ends.As8(), set.As32())
	build.SHRQ(operand.U8(8), ends)
	build.SHLL(operand.U8(entryBits), set.As32())
	return set
}

func (s scanner) store(numbers reg.VecVirtual, set reg.GPVirtual) {
	build.VMOVDQU(numbers, operand.Mem{Base: s.values, Index: s.total, Scale: 4})
	build.POPCNTL(set.As32(), set.As32())
	build.ADDQ(set, s.total)
}

// packBytes is pack for numbers that fit a byte. Going through memory moves each
// group of eight into place without the shuffle unit.
func (s scanner) packBytes(low, high half, ends reg.GPVirtual) {
	spill := build.AllocLocal(32)
	build.VMOVDQU(apply(build.VPACKUSWB, low.groups[0], high.groups[0]), spill)
	for _, offset := range []int{0, 16, 8, 24} {
		group, set := build.YMM(), nextSet(ends, 5)
		build.VPBROADCASTQ(spill.Offset(offset), group)
		s.store(apply(build.VPSHUFB, group, operand.Mem{Base: s.packs, Index: set, Scale: 1}), set)
	}
}

// pack stores the numbers that end in h, and shifts its 16 bits out of ends.
func (s scanner) pack(h half, ends reg.GPVirtual) {
	for lane := range 2 {
		set := nextSet(ends, 4)
		var numbers reg.VecVirtual
		for i, group := range h.groups {
			packed, narrow, source := build.YMM(), build.XMM(), group.AsX()
			if lane == 1 {
				source = narrow
				build.VEXTRACTI128(operand.U8(1), group, source)
			}
			build.VPSHUFB(operand.Mem{Base: s.packs, Index: set, Scale: 1}, source, narrow)
			build.VPMOVZXWD(narrow, packed)
			if i == 0 {
				numbers = packed
			} else {
				build.VPADDD(apply(build.VPMADDWD, packed, splat(10000)), numbers, numbers)
			}
		}
		s.store(numbers, set)
	}
}
