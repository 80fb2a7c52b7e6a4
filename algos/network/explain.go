package network

import (
	"bytes"
	"fmt"
	"io"
)

// rebuild returns the tree of m, rooted at computer 0, with at least one switch spelled out.
func rebuild(m Matrix) (*tree, error) {
	if _, err := Solve(m); err != nil {
		return nil, err
	}
	t := insertAll(m)
	if m.N == 2 {
		t.nodeAbove(1, 1)
	}
	return t, nil
}

func (t *tree) name(node int) string {
	if node < t.computers {
		return fmt.Sprintf("c%d", node+1)
	}
	return fmt.Sprintf("s%d", node-t.computers+1)
}

// explainDot draws the network for Graphviz. A run of degree-2 switches is one
// edge, labelled with its cables.
func explainDot(w io.Writer, m Matrix, _ int) error {
	t, err := rebuild(m)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	out.WriteString("graph network {\n")
	for node, edges := range t.edges() {
		if node < t.computers {
			fmt.Fprintf(&out, "  %s [shape=box, label=\"%d\"];\n", t.name(node), node+1)
		} else {
			fmt.Fprintf(&out, "  %s [shape=ellipse, label=\"degree %d\"];\n", t.name(node), edges)
		}
	}
	for node, parent := range t.parent {
		if parent >= 0 {
			fmt.Fprintf(&out, "  %s -- %s [label=\"%d\"];\n", t.name(parent), t.name(node), t.cables[node])
		}
	}
	out.WriteString("}\n")
	_, err = out.WriteTo(w)
	return err
}

// explainNewick writes the network on one line, with cables as branch lengths.
func explainNewick(w io.Writer, m Matrix, _ int) error {
	t, err := rebuild(m)
	if err != nil {
		return err
	}
	children := make([][]int, len(t.parent))
	for node, parent := range t.parent[1:] {
		children[parent] = append(children[parent], node+1)
	}
	// The switch next to computer 0 becomes the top, so that all computers are leaves.
	top := children[0][0]
	children[top], children[0], t.cables[0] = append([]int{0}, children[top]...), nil, t.cables[top]

	var out bytes.Buffer
	var write func(node int)
	write = func(node int) {
		if node < t.computers {
			fmt.Fprint(&out, node+1)
			return
		}
		separator := "("
		for _, child := range children[node] {
			out.WriteString(separator)
			write(child)
			fmt.Fprintf(&out, ":%d", t.cables[child])
			separator = ","
		}
		out.WriteString(")")
	}
	write(top)
	out.WriteString(";\n")
	_, err = out.WriteTo(w)
	return err
}
