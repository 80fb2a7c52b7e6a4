package labels

import "github.com/algolab/algolab/algos/internal/vector"

// rows are those of a square matrix. One that is shorter than their number
// has been packed by [vector.Pack].
type rows [][]uint8

func (r rows) isPacked(vertex int32) bool { return len(r[vertex]) < len(r) }

func (r rows) at(vertex, other int32) uint8 {
	if r.isPacked(vertex) {
		return vector.PackedAt(r[vertex], len(r), int(other))
	}
	return r[vertex][other]
}

// unpacked uses the buffer only for a packed row.
func (r rows) unpacked(vertex int32, buffer []uint8) []uint8 {
	if !r.isPacked(vertex) {
		return r[vertex]
	}
	vector.Unpack(buffer[:len(r)], r[vertex])
	return buffer[:len(r)]
}

// productMatches counts the entries of a row that are the product of those of two others.
// If any row is packed, the buffer needs room for three.
func (r rows) productMatches(vertex, a, b int32, buffer []uint8) int {
	if r.isPacked(vertex) && r.isPacked(a) && r.isPacked(b) {
		return vector.PackedProductMatches(r[vertex], r[a], r[b], len(r))
	}
	third := len(buffer) / 3
	return vector.ProductMatches(r.unpacked(vertex, buffer), r.unpacked(a, buffer[third:]), r.unpacked(b, buffer[2*third:]))
}
