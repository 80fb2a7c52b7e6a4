package input

// capacityFor returns how many entries to allocate when need are in hand, goal
// are promised and the text holds at most most. Where that is unknown it grows
// in steps that end exactly at goal, so that the copies add up to little.
func capacityFor(need, goal int, most int64) int {
	const step, trusted = 8, 1 << 16
	if most >= int64(need) {
		return int(min(int64(goal), most))
	}
	for goal > trusted && goal/step >= need {
		goal /= step
	}
	return goal
}
