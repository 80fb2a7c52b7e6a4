package vector

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
)

// everyWindow calls test for every length up to a few vectors, at every alignment.
func everyWindow(test func(rng *rand.Rand, offset, length int)) {
	rng := rand.New(rand.NewPCG(1, 1))
	for offset := range trials.Count(32) {
		for length := range 140 {
			test(rng, offset, length)
		}
	}
}

func random[T uint8 | uint16 | uint32 | int32](rng *rand.Rand, offset, length, limit int) []T {
	row := make([]T, offset+length)
	for i := range row {
		row[i] = T(rng.IntN(limit))
	}
	return row[offset:]
}

func testNarrow[T uint8 | uint16](t *testing.T) {
	everyWindow(func(rng *rand.Rand, offset, length int) {
		src := random[uint32](rng, offset, length, int(^T(0))+1)
		got, want := make([]T, offset+length+1), make([]T, offset+length+1)
		if !Narrow(got[offset:], src) || !narrow(want[offset:], src) || !slices.Equal(got, want) {
			t.Fatalf("Narrow(%v) = %v", src, got)
		}
		if length > 0 {
			src[rng.IntN(length)] = (uint32(^T(0)) + 1) << rng.IntN(16)
			if Narrow(got, src) {
				t.Fatalf("Narrow accepted %v", src)
			}
		}
	})
}

func TestNarrow(t *testing.T) {
	testNarrow[uint8](t)
	testNarrow[uint16](t)
}

func TestBytePassesMatchTheirTwins(t *testing.T) {
	everyWindow(func(rng *rand.Rand, offset, length int) {
		limit := []int{3, 256}[length%2]
		row, a, b := random[uint8](rng, offset, length, limit), random[uint8](rng, 1, length, limit), random[uint8](rng, 0, length, limit)
		sum, aboveOne := Tally(row)
		if wantSum, wantAboveOne := tally(row); sum != wantSum || aboveOne != wantAboveOne {
			t.Fatalf("Tally(%v) = %d, %d, want %d, %d", row, sum, aboveOne, wantSum, wantAboveOne)
		}
		for k := 0; k < length; k += 3 {
			row[k] = a[k] * b[k]
		}
		if got, want := ProductMatches(row, a, b), productMatches(row, a, b); got != want {
			t.Fatalf("ProductMatches(%v, %v, %v) = %d, want %d", row, a, b, got, want)
		}
	})
}

func TestWordPassesMatchTheirTwins(t *testing.T) {
	everyWindow(func(rng *rand.Rand, offset, length int) {
		a, b := random[uint16](rng, offset, length, 1<<16), random[uint16](rng, 3, length, 1<<15)
		keys := random[int32](rng, offset, length, 1<<29)
		if got, want := LeastSum(a, keys), leastSum(a, keys); got != want {
			t.Fatalf("LeastSum(%v, %v) = %d, want %d", a, keys, got, want)
		}
		row := make([]uint16, length)
		for k := range row {
			row[k] = uint16(max(int(a[k])-40000, int(b[k])+5))
		}
		for want := length; ; row[want]++ {
			if got, twin := EnvelopeLength(row, a, b, -40000, 5), envelopeLength(row, a, b, -40000, 5); got != want || twin != want {
				t.Fatalf("EnvelopeLength(%v, %v, %v) = %d and %d, want %d", row, a, b, got, twin, want)
			}
			if want == 0 {
				break
			}
			want = rng.IntN(want)
		}
	})
}

func TestMirrorsSeesEveryEntry(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for n := 1; n <= 50; n++ {
		matrix := random[uint16](rng, n%8, n*n, 1<<16)
		for i := range matrix {
			matrix[i%n*n+i/n] = matrix[i]
		}
		if !Mirrors(matrix, n, 0, n, 0, n) {
			t.Fatalf("n=%d: a symmetric matrix was refused", n)
		}
		for i := range matrix {
			matrix[i] ^= 1 << (i % 16)
			row, column := i/n, i%n
			if row != column && (Mirrors(matrix, n, 0, n, 0, n) || Mirrors(matrix, n, row, row+1, column, column+1)) {
				t.Fatalf("n=%d: a change at (%d, %d) was missed", n, row, column)
			}
			matrix[i] ^= 1 << (i % 16)
		}
	}
}

func TestWiden(t *testing.T) {
	everyWindow(func(rng *rand.Rand, offset, length int) {
		src := random[uint8](rng, offset, length, 256)
		got, want := make([]uint16, length+1), make([]uint16, length+1)
		Widen(got, src)
		widen(want, src)
		if !slices.Equal(got, want) {
			t.Fatalf("Widen(%v) = %v", src, got)
		}
	})
}

func TestHalve(t *testing.T) {
	everyWindow(func(rng *rand.Rand, offset, length int) {
		src := random[uint16](rng, offset, length, 256)
		got, want := make([]uint8, length+1), make([]uint8, length+1)
		if !Halve(got, src) || !narrow(want, src) || !slices.Equal(got, want) {
			t.Fatalf("Halve(%v) = %v", src, got)
		}
		if length > 0 {
			src[rng.IntN(length)] = 256 << rng.IntN(8)
			if Halve(got, src) {
				t.Fatalf("Halve accepted %v", src)
			}
		}
	})
}

func testEnvelopeAtTheEndsOfTheRange[T uint8 | uint16](t *testing.T) {
	top := ^T(0)
	entries := []T{0, 1, 2, top - 2, top - 1, top}
	lifts := []int32{0, 1, 2, int32(top) - 1, int32(top), int32(top) + 1, 131070}
	rng := rand.New(rand.NewPCG(3, 3))
	entry := func() T { return entries[rng.IntN(len(entries))] }
	lift := func() int32 { return lifts[rng.IntN(len(lifts))] * int32(1-2*rng.IntN(2)) }
	for range trials.Count(50000) {
		n := 1 + rng.IntN(100)
		row, a, b := slices.Repeat([]T{entry()}, n), slices.Repeat([]T{entry()}, n), slices.Repeat([]T{entry()}, n)
		row[rng.IntN(n)] = entry()
		liftA, liftB := lift(), lift()
		if got, want := EnvelopeLength(row, a, b, liftA, liftB), envelopeLength(row, a, b, liftA, liftB); got != want {
			t.Fatalf("%d against %d%+d and %d%+d: length %d, want %d", row, a[0], liftA, b[0], liftB, got, want)
		}
	}
}

func TestEnvelopeAtTheEndsOfTheRange(t *testing.T) {
	testEnvelopeAtTheEndsOfTheRange[uint8](t)
	testEnvelopeAtTheEndsOfTheRange[uint16](t)
}

func TestPackedRowsActAsPlainOnes(t *testing.T) {
	everyWindow(func(rng *rand.Rand, offset, n int) {
		packed := func(row []uint8) []uint8 {
			packed := make([]uint8, offset+PackedLength(n))[offset:]
			if !Pack(packed, row) {
				t.Fatalf("Pack refused %v", row)
			}
			return packed
		}
		row, a, b := random[uint8](rng, offset, n, 16), random[uint8](rng, 1, n, 16), random[uint8](rng, 0, n, 4)
		for k := 0; k < n; k += 2 {
			row[k] = a[k] * b[k] % 16 // a product that overflows must not match
		}
		if got, want := PackedProductMatches(packed(row), packed(a), packed(b), n), productMatches(row, a, b); got != want {
			t.Fatalf("PackedProductMatches(%v, %v, %v) = %d, want %d", row, a, b, got, want)
		}
		kept, unpacked := packed(row), make([]uint8, n)
		Unpack(unpacked, kept)
		for k, want := range row {
			if got := PackedAt(kept, n, k); got != want || unpacked[k] != want {
				t.Fatalf("entry %d of %v became %d and %d", k, row, got, unpacked[k])
			}
		}
		if n > 1 {
			row[rng.IntN(n&^1)] = 16 << rng.IntN(4)
			if Pack(kept, row) {
				t.Fatalf("Pack accepted %v", row)
			}
		}
	})
}
