package contest

import (
	"context"
	"iter"
	"time"
)

// await returns the result of work, or ctx's error as soon as it ends.
// A problem's own code cannot be stopped, so it is then left to finish unseen.
func await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}

// awaitFor is await with a time limit, past which it returns [context.DeadlineExceeded].
func awaitFor[T any](ctx context.Context, limit time.Duration, work func() (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return await(ctx, work)
}

// awaitEach yields the values of a slow sequence, and stops as soon as ctx ends.
func awaitEach[T any](ctx context.Context, values iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		made := make(chan T)
		go func() {
			defer close(made)
			for value := range values {
				select {
				case made <- value:
				case <-ctx.Done():
					return
				}
			}
		}()
		for ctx.Err() == nil {
			select {
			case value, more := <-made:
				if !more || !yield(value) {
					return
				}
			case <-ctx.Done():
			}
		}
	}
}
