package input

// capacityFor returns how many entries to allocate when need are in hand and goal
// are promised: no more than the text can hold. Where that is unknown it grows
// in steps that end exactly at goal, so that the copies add up to little.
func (r *Reader) capacityFor(need, goal int) int {
	const step, trusted = 8, 1 << 16
	if most := (r.feed.source.size + 1) / 2; most >= int64(need) {
		return int(min(int64(goal), most))
	}
	for goal > trusted && goal/step >= need {
		goal /= step
	}
	return goal
}
