//go:build ignore

package testing

// A binary that is timed has no counters.

func labCountersStart() {}
func labCountersStop()  {}
func labCountersReset() {}
func labSayCounts()     {}
