// Package pair holds something for each side of a comparison.
package pair

// Of has a value for the old side, and one for the new.
type Of[T any] struct{ Old, New T }

// Both returns the old value, and then the new.
func (p Of[T]) Both() []T { return []T{p.Old, p.New} }

// Map applies a function to the old value, and then to the new.
func Map[T, U any](p Of[T], f func(T) U) Of[U] { return Of[U]{f(p.Old), f(p.New)} }
