package rivals

import (
	"cmp"
	"hash/crc64"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// digestOf returns a hash that deeply equal values share, in any process. Unlike a copy, it is safe to take of any type,
// and unlike the value itself, it stands when a rival reuses its buffer.
func digestOf[T any](value T) uint64 {
	return new(digester).of(reflect.ValueOf(&value).Elem())
}

// A digester remembers the pointers and maps that it has followed, which ends a cycle.
type digester struct{ known map[address]uint64 }

type address struct {
	pointer unsafe.Pointer
	of      reflect.Type
}

var crcTable = crc64.MakeTable(crc64.ECMA)

func mix(digest, next uint64) uint64 {
	digest = (digest ^ next) * 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio, which is odd
	return (digest^digest>>32)*0x9e3779b97f4a7c15 + 1
}

func (d *digester) of(v reflect.Value) (digest uint64) {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return floatBits(v.Float())
	case v.CanComplex():
		return mix(mix(1, floatBits(real(v.Complex()))), floatBits(imag(v.Complex())))
	}
	switch v.Kind() {
	case reflect.Bool:
		if v.Bool() {
			return 1
		}
	case reflect.String:
		return mix(mix(1, uint64(v.Len())), crc64.Checksum([]byte(v.String()), crcTable))
	case reflect.Slice, reflect.Array:
		return d.ofElements(v)
	case reflect.Struct:
		digest = 1
		for i := range v.NumField() {
			digest = mix(digest, d.of(v.Field(i)))
		}
	case reflect.Interface:
		if !v.IsNil() {
			return mix(digestOf(v.Elem().Type().String()), d.of(v.Elem()))
		}
	case reflect.Pointer, reflect.Map:
		return d.ofReferent(v)
	}
	return digest
}

// floatBits makes all NaNs one, and both zeros.
func floatBits(x float64) uint64 {
	switch {
	case x == 0:
		return 0
	case math.IsNaN(x):
		x = math.NaN()
	}
	return math.Float64bits(x)
}

func (d *digester) ofElements(v reflect.Value) uint64 {
	digest := mix(1, uint64(v.Len()))
	// Whole numbers are most large inputs, and their bytes are far quicker to hash.
	if v.Kind() == reflect.Slice && v.Len() > 0 && (v.Index(0).CanInt() || v.Index(0).CanUint()) {
		return mix(digest, crc64.Checksum(unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size())), crcTable))
	}
	for i := range v.Len() {
		digest = mix(digest, d.of(v.Index(i)))
	}
	return digest
}

func (d *digester) ofReferent(v reflect.Value) (digest uint64) {
	if v.IsNil() {
		return 0
	}
	at := address{v.UnsafePointer(), v.Type()}
	if digest, found := d.known[at]; found {
		return digest
	}
	if d.known == nil {
		d.known = map[address]uint64{}
	}
	d.known[at] = 1
	if v.Kind() == reflect.Pointer {
		digest = mix(2, d.of(v.Elem()))
	} else {
		digest = d.ofEntries(v)
	}
	d.known[at] = digest
	return digest
}

// ofEntries goes in the order of the keys, as that decides where a cycle among the values is cut.
func (d *digester) ofEntries(m reflect.Value) (digest uint64) {
	type entry struct {
		key   uint64
		value reflect.Value
	}
	var entries []entry
	for key, value := range m.Seq2() {
		entries = append(entries, entry{d.of(key), value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	for _, e := range entries {
		digest += mix(mix(1, e.key), d.of(e.value)) // a sum, since two pointers as keys may have one digest
	}
	return digest
}
