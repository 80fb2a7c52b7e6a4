//go:build !linux

package sample

import "time"

// Only Linux can hold another process to one core, and show its threads.

func canShareACore() bool { return false }

func holdToOneCore([]int) (release func()) { return func() {} }

func runnableThreads(int) []int { return nil }

func threadTimes(int) map[int]time.Duration { return nil }

func starve(int, float64, time.Duration) (release func()) { return func() {} }
