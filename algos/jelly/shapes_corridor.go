package jelly

import "math/rand/v2"

// A snake is a corridor that winds to and fro across the grid. Its bands are divided
// by walls one cell thick, with a door at alternate ends.
type snake struct{ width, columns, rows int }

// along returns how far along the snake a cell lies, or false for a cell in a wall.
func (s snake) along(row, column int) (position int, open bool) {
	band, ahead := row/(s.width+1), column
	if band%2 == 1 {
		ahead = s.columns - 1 - column
	}
	if row%(s.width+1) == s.width {
		if row == s.rows-1 || ahead < s.columns-s.width {
			return 0, false
		}
		ahead = s.columns // the door to the next band
	}
	return band*(s.columns+1) + ahead, true
}

// fromMiddle is along, counted from the start of the middle band.
func (s snake) fromMiddle(row, column int) (position int, open bool) {
	position, open = s.along(row, column)
	return position - s.rows/(s.width+1)/2*(s.columns+1), open
}

// corridor is a snake that grows from its middle. The two ends take turns.
func corridor(width int) stage {
	return func(n, row, column int, _ *rand.Rand) int {
		position, open := snake{width, n, n}.fromMiddle(row, column)
		if !open {
			return wall
		}
		return max(2*position+1, -2*position)
	}
}

// split grows a snake by two columns at each end. One end gets its black cells first
// and the other its white ones, so that paths run the whole length even at an even width.
func split(width int) stage {
	return func(n, row, column int, _ *rand.Rand) int {
		position, open := snake{width, n, n}.fromMiddle(row, column)
		if !open {
			return wall
		}
		turn := (row + column) % 2
		if position < 0 {
			position, turn = -position-1, 1-turn
		}
		return position/2*2 + turn
	}
}

// block fills the middle third of the rows at random, and then grows a snake out of each side.
func block(width int) stage {
	return func(n, row, column int, _ *rand.Rand) int {
		third := n / 3
		outward, turn := row-(n-third), 0
		if row < third {
			outward, turn = third-1-row, 1
		}
		switch {
		case outward < 0:
			return 0
		case outward == 0 && column < width: // the door
			return 1 + turn
		case outward == 0:
			return wall
		}
		position, open := snake{width, n, third - 1}.along(outward-1, column)
		if !open {
			return wall
		}
		return 3 + 2*position + turn
	}
}
