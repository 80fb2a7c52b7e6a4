package jelly

import (
	"bytes"
	"fmt"
	"io"

	"github.com/algolab/algolab/algos/problem"
)

// A cut is some number of pieces at their best grade. Its cover has one cell
// fewer, and touches every piece of a lower grade.
type cut struct {
	proof
	grade int
}

func bestCut(g Grid, pieces int) (cut, error) {
	best, err := Solve(g)
	if err != nil {
		return cut{}, err
	}
	if pieces < 1 || pieces > len(best) {
		return cut{}, fmt.Errorf("%w: this grid gives 1 to %d pieces, not %d", problem.ErrArgument, len(best), pieces)
	}
	b, grade := newBoard(g.N), best[pieces-1]
	b.addUnordered(g, 0, grade-1)
	cover := b.proof(g).cover
	b.addUnordered(g, grade-1, grade)
	return cut{proof{b.proof(g).pieces, cover}, grade}, nil
}

func (c cut) claim() string {
	return fmt.Sprintf("The best grade for K = %d is %d.", len(c.pieces), c.grade)
}

func (c cut) reason(marked string) string {
	return fmt.Sprintf("Grade %d is not enough: every piece of that grade or less touches the vertex cover, %s, whose size is %d.",
		c.grade-1, marked, len(c.pieces)-1)
}

func explainText(w io.Writer, g Grid, pieces int) error {
	c, err := bestCut(g, pieces)
	if err != nil {
		return err
	}
	// Each cell is its grade, a cover mark and a link to the right; links down go between rows.
	digits := len(fmt.Sprint(len(g.Entries)))
	pitch := digits + 3
	lines := make([][]byte, 2*g.N-1)
	for i := range lines {
		lines[i] = bytes.Repeat([]byte{' '}, g.N*pitch)
	}
	for at, grade := range g.Entries {
		text := fmt.Sprintf("%*d", digits, grade)
		if c.cover[at] {
			text += "*"
		}
		copy(lines[at/g.N*2][at%g.N*pitch:], text)
	}
	for _, p := range c.pieces {
		row, left := 2*int(p[0].row), int(p[0].column)*pitch
		if p[0].row == p[1].row {
			lines[row][left+digits+1] = '-'
		} else {
			lines[row+1][left+digits-1] = '|'
		}
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s Pieces are joined by - and |.\n%s\n\n", c.claim(), c.reason("marked *"))
	for _, line := range lines {
		fmt.Fprintf(&out, "%s\n", bytes.TrimRight(line, " "))
	}
	_, err = out.WriteTo(w)
	return err
}

// cellPixels has room for a grade of five digits inside a ring.
const cellPixels = 48

// explainSVG gives the picture a fixed size, so that a browser scrolls a large grid
// and does not shrink it.
func explainSVG(w io.Writer, g Grid, pieces int) error {
	c, err := bestCut(g, pieces)
	if err != nil {
		return err
	}
	const side, caption, captionWidth = cellPixels, 48, 760
	width, height := max(g.N*side, captionWidth), g.N*side+caption
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="12">
<title>%s</title>
<style>.late{fill:#ddd}.piece{fill:#9ecae9;stroke:#0072b2}.cover{fill:none;stroke:#d55e00;stroke-width:2.5}g text{text-anchor:middle}</style>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="4" y="18">%[3]s Pieces are blue; cells above that grade are grey.</text>
<text x="4" y="36">%s</text>
<g transform="translate(0 %d)">
`, width, height, c.claim(), c.reason("ringed"), caption)
	for _, p := range c.pieces {
		fmt.Fprintf(&out, `<rect class="piece" x="%d" y="%d" width="%d" height="%d" rx="8"/>`+"\n",
			int(p[0].column)*side+2, int(p[0].row)*side+2, int(p[1].column-p[0].column+1)*side-4, int(p[1].row-p[0].row+1)*side-4)
	}
	for at, grade := range g.Entries {
		x, y := at%g.N*side, at/g.N*side
		if int(grade) > c.grade {
			fmt.Fprintf(&out, `<rect class="late" x="%d" y="%d" width="%d" height="%[3]d"/>`, x+1, y+1, side-2)
		}
		if c.cover[at] {
			fmt.Fprintf(&out, `<circle class="cover" cx="%d" cy="%d" r="%d"/>`, x+side/2, y+side/2, side/2-5)
		}
		fmt.Fprintf(&out, `<text x="%d" y="%d">%d</text>`+"\n", x+side/2, y+side/2+4, grade)
	}
	out.WriteString("</g>\n</svg>\n")
	_, err = out.WriteTo(w)
	return err
}
