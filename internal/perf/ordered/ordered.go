// Package ordered keeps things in the order first seen, which is the order that results are shown in.
package ordered

// A Map holds one value for each key, in the order that the keys were first seen. The zero Map is empty.
type Map[Key comparable, Value any] struct {
	Keys   []Key
	Values []*Value
	byKey  map[Key]*Value
}

// At returns the key's value, which it creates if there is none yet.
func (m *Map[Key, Value]) At(key Key, create func() Value) *Value {
	if m.byKey == nil {
		m.byKey = map[Key]*Value{}
	}
	value := m.byKey[key]
	if value == nil {
		value = new(create())
		m.byKey[key] = value
		m.Keys = append(m.Keys, key)
		m.Values = append(m.Values, value)
	}
	return value
}

// Get returns the value of a key that the map has.
func (m *Map[Key, Value]) Get(key Key) Value { return *m.byKey[key] }

// Append adds an item to the key's list.
func Append[Key comparable, Item any](m *Map[Key, []Item], key Key, item Item) {
	list := m.At(key, func() []Item { return nil })
	*list = append(*list, item)
}

// Distinct returns the items without their repeats.
func Distinct[Item comparable](items []Item) (distinct []Item) {
	seen := map[Item]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}
