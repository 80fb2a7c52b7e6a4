package verdict

// An orderedSet holds distinct items in the order first added.
type orderedSet[T comparable] struct {
	items []T
	known map[T]bool
}

func (s *orderedSet[T]) add(item T) {
	if s.known == nil {
		s.known = map[T]bool{}
	}
	if !s.known[item] {
		s.known[item] = true
		s.items = append(s.items, item)
	}
}

// An index holds one item for each key, in the order that the keys were first seen.
type index[Key comparable, Item any] struct {
	items []*Item
	byKey map[Key]*Item
}

// at returns the key's item, which it creates if there is none yet.
func (x *index[Key, Item]) at(key Key, create func() Item) *Item {
	if x.byKey == nil {
		x.byKey = map[Key]*Item{}
	}
	item := x.byKey[key]
	if item == nil {
		item = new(create())
		x.byKey[key] = item
		x.items = append(x.items, item)
	}
	return item
}
