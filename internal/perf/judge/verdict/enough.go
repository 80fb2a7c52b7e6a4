package verdict

// A race is looked at many times, and each look is a new chance to be lucky.
// So a look that ends it is held to a stricter standard than the verdict that follows.
const (
	// clearingAlpha leaves 1% on each side. It errs only for a change that is close to the threshold.
	clearingAlpha = 0.02
	// changeAlpha is stricter, as a figure that is reported must not owe its size to a lucky look.
	changeAlpha = Alpha / 50
)

// look measures a row that has only its samples, its unit and its rule.
func (r Row) look(alpha float64) *Row {
	r.measure(alpha)
	return &r
}

// LooksChanged reports whether noisy samples would be called worse or better, were the row judged alone.
func (r Row) LooksChanged() bool {
	row := r.look(Alpha)
	return !row.Unjudged && row.noisy && row.p <= Alpha && row.isPastThreshold()
}

// ClearChange returns the judged row if a strict interval lies wholly past the threshold, however many rows are judged with it, or else nil.
func (r Row) ClearChange(rows int) *Row {
	row := r.look(changeAlpha)
	if row.Unjudged || row.p > min(changeAlpha, Alpha/float64(rows)) || !row.isPastThreshold() {
		return nil
	}
	if c := row.Change; c != nil && c.Interval != nil && c.Interval.Low <= r.Threshold && c.Interval.High >= -r.Threshold {
		return nil
	}
	row = r.look(Alpha)
	row.decide(true)
	return row
}

// IsCleared reports whether a strict interval lies within the threshold, or rules out harm where that is all that the gate asks.
func (r Row) IsCleared() bool {
	row := r.look(clearingAlpha)
	if row.Unjudged || !row.noisy {
		return !row.Unjudged
	}
	row.decide(false)
	return row.Verdict == Same || row.Verdict == NotWorse
}
