package jelly

import "math/bits"

// A residue is a number modulo prime. It may exceed prime by a few, as reducing it
// fully would slow the inner loop.
type residue uint64

// prime is 2⁶¹−1, so the bits of a number from the 61st up can be added to those below.
const prime = 1<<61 - 1

func reduce(x uint64) residue { return residue(x&prime + x>>61) }

func (a residue) isZero() bool { return a == 0 || a == prime }

func (a residue) plus(b residue) residue { return reduce(uint64(a + b)) }

func (a residue) negated() residue { return reduce(uint64(2*prime - a)) }

// A factor is a residue times 8. The high word of a product with it is then just
// the bits from the 61st up.
type factor uint64

func (a residue) factor() factor { return factor(reduce(uint64(a)) << 3) }

// plusProduct returns a + f·b.
func (a residue) plusProduct(f factor, b residue) residue {
	high, low := bits.Mul64(uint64(f), uint64(b))
	return reduce(uint64(a) + high + low>>3)
}

func (a residue) times(b residue) residue { return residue(0).plusProduct(a.factor(), b) }

// inverse returns a to the power prime−2, which in binary is 59 ones and then 01.
func (a residue) inverse() residue { return a.powerOfOnes(59).squared(2).times(a) }

// powerOfOnes returns a to the power 2^count − 1.
func (a residue) powerOfOnes(count int) residue {
	if count == 1 {
		return a
	}
	if count%2 == 1 {
		return a.powerOfOnes(count - 1).squared(1).times(a)
	}
	half := a.powerOfOnes(count / 2)
	return half.squared(count / 2).times(half)
}

func (a residue) squared(times int) residue {
	for range times {
		a = a.times(a)
	}
	return a
}

// addMultiple adds f times from to row. It is the inner loop of elimination.
//
//go:noinline
func addMultiple(row []residue, f factor, from []residue) {
	row = row[:len(from)]
	i := 0
	for ; i < len(from)-3; i += 4 {
		row[i] = row[i].plusProduct(f, from[i])
		row[i+1] = row[i+1].plusProduct(f, from[i+1])
		row[i+2] = row[i+2].plusProduct(f, from[i+2])
		row[i+3] = row[i+3].plusProduct(f, from[i+3])
	}
	for ; i < len(from); i++ {
		row[i] = row[i].plusProduct(f, from[i])
	}
}
