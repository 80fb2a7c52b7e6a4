package labels

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

// explainText lists each label's factorisation, and the swaps that give the other answers.
func explainText(w io.Writer, m Matrix, _ int) error {
	labels, err := Solve(m)
	if err != nil {
		return err
	}
	least := newFactorTable(m.N)
	var out bytes.Buffer
	out.WriteString("vertex  label  factorisation\n")
	for vertex, label := range labels {
		fmt.Fprintf(&out, "%6d %6d  %s\n", vertex+1, label, spell(least.appendFactors(nil, label)))
	}
	groups := swaps(least)
	if len(groups) == 0 {
		out.WriteString("No labels can be swapped.\n")
	}
	for _, group := range groups {
		list := strings.Trim(fmt.Sprint(group.labels), "[]")
		if group.withMultiples {
			fmt.Fprintf(&out, "Can be swapped, each together with its multiples: %s\n", list)
		} else {
			fmt.Fprintf(&out, "Can be swapped: %s\n", list)
		}
	}
	out.WriteString("\n")
	_, err = out.WriteTo(w)
	return err
}

func spell(factors []factor) string {
	if len(factors) == 0 {
		return "1"
	}
	parts := make([]string, len(factors))
	for i, f := range factors {
		parts[i] = fmt.Sprint(f.prime)
		if f.exponent > 1 {
			parts[i] += fmt.Sprintf("^%d", f.exponent)
		}
	}
	return strings.Join(parts, " * ")
}

// A swap is a group of labels that can be permuted freely.
type swap struct {
	labels        []int
	withMultiples bool
}

// swaps returns groups that together give every labelling from any one: primes
// with equally many multiples, among which 1 counts with those that have none,
// and a prime's two highest powers, if the higher has no other multiple.
func swaps(least factorTable) []swap {
	n := len(least) - 1
	primes := least.primesDescending()
	slices.Reverse(primes)
	var groups []swap
	for rest := primes; len(rest) > 0; {
		multiples, count := n/rest[0], 1
		for count < len(rest) && n/rest[count] == multiples {
			count++
		}
		group := swap{slices.Clone(rest[:count]), multiples > 1}
		if multiples == 1 {
			group.labels = slices.Insert(group.labels, 0, 1)
		}
		rest = rest[count:]
		if len(group.labels) > 1 {
			groups = append(groups, group)
		}
	}
	for _, p := range primes {
		top := p
		for top <= n/p {
			top *= p
		}
		if top > p && 2*top > n {
			groups = append(groups, swap{labels: []int{top / p, top}})
		}
	}
	return groups
}
