package results

import (
	"slices"
	"strconv"
	"strings"
)

// cutSuffix splits a name that ends as if it had a GOMAXPROCS suffix. go test never prints "-1".
func cutSuffix(name string) (stem string, procs int) {
	dash := strings.LastIndexByte(name, '-')
	if dash < 0 {
		return name, 0
	}
	procs, err := strconv.Atoi(name[dash+1:])
	if err != nil || procs < 2 || strconv.Itoa(procs) != name[dash+1:] {
		return name, 0
	}
	return name[:dash], procs
}

// separateSuffixes moves each true GOMAXPROCS suffix from Name to Procs.
// If the file lists its values of GOMAXPROCS, there is no need to guess.
func separateSuffixes(benchmarks []*Benchmark, listed []string) {
	runs := map[Config][]*Benchmark{}
	for _, b := range benchmarks {
		runs[b.Config] = append(runs[b.Config], b)
	}
	for _, run := range runs {
		suffixes := trueSuffixes(run)
		for _, b := range run {
			stem, procs := cutSuffix(b.Name)
			if slices.Contains(listed, strconv.Itoa(procs)) || listed == nil && suffixes[procs] {
				b.Name, b.Procs = stem, procs
			}
		}
	}
}

// Where the names of a run could be read either way, these bound what is taken for a count of cores.
const (
	maxLoneProcs  = 128 // so that "sha-256" alone keeps its name
	maxFirstProcs = 4   // so that "utf-8" and "utf-16" are not taken for -cpu 8,16
)

// trueSuffixes tells "X/a-8" on eight cores from "X/utf-8" on one. go test
// gives every name of a run the same suffixes, which a name's own ending lacks.
func trueSuffixes(run []*Benchmark) map[int]bool {
	printed := map[ID]bool{}
	for _, b := range run {
		printed[ID{b.Package, b.Name}] = true
	}
	suffixes, stems := map[int]bool{}, map[ID]bool{}
	endings, besideStem := map[int]int{}, map[int]int{}
	underived := len(run) // names that are not another name with an ending
	for _, b := range run {
		stem, procs := cutSuffix(b.Name)
		stems[ID{b.Package, stem}] = true
		endings[procs]++
		if procs > 0 && printed[ID{b.Package, stem}] {
			besideStem[procs]++
			underived--
		}
		if procs > 0 && !strings.Contains(stem, "/") { // a function's name has no dash
			suffixes[procs] = true
		}
	}
	listed := false
	for procs := range endings {
		listed = listed || procs <= maxFirstProcs
	}
	for procs, count := range endings {
		switch {
		case procs == 0 || suffixes[procs]:
		case endings[0] > 0: // a -cpu list with 1 in it
			suffixes[procs] = 2*besideStem[procs] > underived && (procs <= maxLoneProcs || underived > 1)
		case len(endings) == 1:
			suffixes[procs] = procs <= maxLoneProcs || count > 1
		default:
			suffixes[procs] = listed && 2*count > len(stems)
		}
	}
	return suffixes
}
