//go:build ignore

// This file is only in a binary that is counted, which needs Go 1.23.

package testing

import (
	"internal/coverage"
	"internal/coverage/decodemeta"
	"internal/coverage/rtcov"
	"sync/atomic"
	"unsafe"
)

// labCounters are coverage counters, with how much each has grown while the timer ran.
type labCounters struct {
	live, atStart []uint32
	timed         []uint64
	// blocks visits each block whose counter has grown.
	blocks func(c *labCounters, visit labVisitor)
}

type labVisitor func(file string, block coverage.CoverableUnit, count uint64)

var labAllCounters []*labCounters

//go:linkname labCounterBlobs internal/coverage/cfile.getCovCounterList
func labCounterBlobs() []rtcov.CovCounterBlob

func init() {
	for _, blob := range labCounterBlobs() {
		labAddCounters(unsafe.Slice(blob.Counters, blob.Len), (*labCounters).blocksOfPackages)
	}
}

func labAddCounters(live []uint32, blocks func(*labCounters, labVisitor)) {
	labAllCounters = append(labAllCounters, &labCounters{live, make([]uint32, len(live)), make([]uint64, len(live)), blocks})
}

// LabCountTestFile takes the fields of the variable that go tool cover adds to a file.
func LabCountTestFile(file string, counts, positions []uint32, statements []uint16) {
	labAddCounters(counts, func(c *labCounters, visit labVisitor) {
		for i, count := range c.timed {
			columns := positions[3*i+2]
			visit(file, coverage.CoverableUnit{
				StLine: positions[3*i], StCol: columns & 0xffff, EnLine: positions[3*i+1], EnCol: columns >> 16, NxStmts: uint32(statements[i]),
			}, count)
		}
	})
}

func labCountersStart() {
	for _, c := range labAllCounters {
		for i := range c.live {
			c.atStart[i] = atomic.LoadUint32(&c.live[i])
		}
	}
}

func labCountersStop() {
	for _, c := range labAllCounters {
		for i := range c.live {
			c.timed[i] += uint64(atomic.LoadUint32(&c.live[i]) - c.atStart[i])
		}
	}
}

func labCountersReset() {
	for _, c := range labAllCounters {
		clear(c.timed)
	}
}

// LabCount returns how many statements some work executes. Package bench/rivals calls it thousands of times
// a second, with GOMAXPROCS at 1, so it reads the counters in bulk.
func (*B) LabCount(work func()) (statements int64) {
	for _, c := range labAllCounters {
		copy(c.atStart, c.live)
	}
	work()
	for _, c := range labAllCounters {
		atStart, timed := c.atStart[:len(c.live)], c.timed[:len(c.live)]
		for i, count := range c.live {
			timed[i] = uint64(count - atStart[i])
		}
	}
	for _, c := range labAllCounters {
		c.blocks(c, func(_ string, block coverage.CoverableUnit, count uint64) {
			statements += int64(count) * int64(block.NxStmts)
		})
	}
	return statements
}

func labSayCounts() {
	for _, c := range labAllCounters {
		c.blocks(c, labSayBlock)
	}
}

func labSayBlock(file string, block coverage.CoverableUnit, count uint64) {
	if count > 0 {
		labSay("block %q %d %d %d %d %d %d", file, block.StLine, block.StCol, block.EnLine, block.EnCol, block.NxStmts, count)
	}
}

// blocksOfPackages walks the counters of go build -cover. Those of a function
// follow a header, which is 0 until the function first runs.
func (c *labCounters) blocksOfPackages(visit labVisitor) {
	for at := 0; at < len(c.live); at++ {
		size := int(c.live[at+coverage.NumCtrsOffset])
		if size == 0 {
			continue
		}
		timed := c.timed[at+coverage.FirstCtrOffset:][:size]
		if labAnyCounted(timed) {
			function := labFunction(c.live[at:])
			for i, unit := range function.Units {
				visit(function.Srcfile, unit, timed[i])
			}
		}
		at += coverage.FirstCtrOffset + size - 1
	}
}

func labAnyCounted(counts []uint64) bool {
	for _, count := range counts {
		if count > 0 {
			return true
		}
	}
	return false
}

var labFunctions = map[*uint32]*coverage.FuncDesc{}

func labFunction(header []uint32) *coverage.FuncDesc {
	function := labFunctions[&header[0]]
	if function == nil {
		function = new(coverage.FuncDesc)
		if err := labDecoder(header[coverage.PkgIdOffset]).ReadFunc(header[coverage.FuncIdOffset], function); err != nil {
			panic(err)
		}
		labFunctions[&header[0]] = function
	}
	return function
}

var labDecoders = map[uint32]*decodemeta.CoverageMetaDataDecoder{}

func labDecoder(packageID uint32) *decodemeta.CoverageMetaDataDecoder {
	if labDecoders[packageID] == nil {
		slot := int(int32(packageID)) - 1
		if slot < 0 { // the runtime's own dependencies have fixed IDs
			slot = rtcov.Meta.PkgMap[int(int32(packageID))]
		}
		blob := rtcov.Meta.List[slot]
		decoder, err := decodemeta.NewCoverageMetaDataDecoder(unsafe.Slice(blob.P, blob.Len), true)
		if err != nil {
			panic(err)
		}
		labDecoders[packageID] = decoder
	}
	return labDecoders[packageID]
}
