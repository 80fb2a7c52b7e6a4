package flame

import (
	"cmp"
	"maps"
	"slices"
)

// maxBoxes keeps the page of a huge profile quick. The narrowest boxes are left out.
const maxBoxes = 20_000

// A box is a function under one chain of callers.
type box struct {
	function string
	depth    int
	total    cost
	callees  map[string]*box
}

// boxes returns the graph's boxes, each before its callees, and how many were left out.
// The first is the root, which has no function.
func (g Graph) boxes() (boxes []*box, omitted int) {
	root := new(box)
	for i, side := range g.sides {
		for _, s := range side.stacks {
			at, value := root, g.cost(i, s)
			at.total.add(value)
			for _, f := range s.frames {
				at = at.callee(f.Function)
				at.total.add(value)
			}
		}
	}
	all := root.flatten(-1)
	if len(all) <= maxBoxes {
		return all, 0
	}
	slices.SortFunc(all, func(a, b *box) int { return cmp.Compare(b.total.larger(), a.total.larger()) })
	boxes = root.flatten(all[maxBoxes].total.larger())
	return boxes, len(all) - len(boxes)
}

func (b *box) callee(function string) *box {
	if b.callees == nil {
		b.callees = map[string]*box{}
	}
	if b.callees[function] == nil {
		b.callees[function] = &box{function: function, depth: b.depth + 1}
	}
	return b.callees[function]
}

// flatten lists b and the boxes under it that cost more than floor. Callees come widest first.
func (b *box) flatten(floor float64) (boxes []*box) {
	for pending := []*box{b}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		boxes = append(boxes, next)
		narrowestFirst := slices.SortedFunc(maps.Values(next.callees), func(a, b *box) int {
			return cmp.Or(cmp.Compare(a.total.larger(), b.total.larger()), cmp.Compare(b.function, a.function))
		})
		for _, callee := range narrowestFirst {
			if callee.total.larger() > floor {
				pending = append(pending, callee)
			}
		}
	}
	return boxes
}
