package network

// The fast methods build no tree. They root it at computer 0, and let each later
// computer add a branch. A fork always names the first branch to hold its switch,
// so equal forks mean one switch, whose degree is 2 plus their number.

import "slices"

// A fork is where a computer's branch starts: on the branch of another, at a depth.
type fork struct{ branch, depth int32 }

// forkDepth returns the depth at which the paths to two computers part, and whether
// it is a whole number, greater than floor and less than both of theirs.
func forkDepth(depthA, depthB, between, floor int32) (int32, bool) {
	twice := depthA + depthB - between
	return twice / 2, twice%2 == 0 && twice > 2*floor && twice < 2*min(depthA, depthB)
}

// A forkCounter turns forks into degrees. It only holds memory between calls.
type forkCounter struct {
	firstOn []int32 // added to a depth, numbers the switches on each branch
	atLeast []int   // how many switches have at least so many forks
}

// degreesOf takes each computer's fork and depth.
func degreesOf[T entry](c *forkCounter, forks []fork, depths []T) ([]int, error) {
	c.firstOn = resized(c.firstOn, len(forks))
	switches := int32(0)
	for i := 1; i < len(forks); i++ {
		c.firstOn[i] = switches - forks[i].depth - 1
		switches += int32(depths[i]) - forks[i].depth - 1
	}
	if switches > maxSwitches {
		return nil, tooManySwitches(int(switches))
	}

	// The answer's memory first counts the forks at each switch. One with k forks
	// passes through every count from 1 to k.
	degrees, atLeast := make([]int, switches), append(c.atLeast[:0], make([]int, len(forks))...)
	c.atLeast, atLeast[0] = atLeast, len(degrees)
	for _, f := range forks[2:] {
		count := &degrees[c.firstOn[f.branch]+f.depth]
		*count++
		atLeast[*count]++
	}
	for count := 0; atLeast[count] > 0; count++ {
		same := degrees[len(degrees)-atLeast[count] : len(degrees)-atLeast[count+1]]
		for i := range same {
			same[i] = count + 2
		}
	}
	return degrees, nil
}

// resized returns n elements of unspecified value, in the memory of s if it can.
func resized[Element any](s []Element, n int) []Element { return slices.Grow(s[:0], n)[:n] }
