package compiled

// This file reads the output of -S, in which a symbol looks like this:
//
//	example.com/m.Work STEXT size=454 args=0x10 locals=0x80
//		0x0000 00000 (/m/p.go:17)	CALL	fmt.Fprintln(SB)
//		0x0000 31 c9 eb 03 48 ff c1 48 39 88 10 02 00 00 7f f4  1...H..H9.......
//		rel 278+4 t=R_CALL fmt.Fprintln+0

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// entry is a symbol as it is printed.
type entry struct {
	name, section, size string
	frame               int
	instructions        []byte
	content             []byte
	relocations         []relocation
}

type relocation struct {
	offset               int
	kind, target, addend string
}

// fillsMap reports whether this is an initialiser's weak call to the code that fills a large map without side effects.
// The linker drops that code unless the map is used, and the map has a relocation of its own to it.
func (r relocation) fillsMap() bool {
	weak := strings.HasPrefix(r.kind, "RelocType(-")
	return weak && strings.Contains(r.target, ".map.init.")
}

// namePrefix starts the only names that can span lines: they hold a struct field's tag, unquoted.
const namePrefix = "type:.namedata."

var headingTail = regexp.MustCompile(`^ (S[A-Z_]+) (?:[a-z]+ )*size=(\d+)(?:.* locals=(\w+))?`)

// parseListing fails on any line that it does not know, since a change could hide there.
func parseListing(listing []byte) (symbols []*Symbol, err error) {
	var current *entry
	finish := func() {
		if current != nil && current.matters() {
			symbols = append(symbols, current.symbol())
		}
	}
	start := 0 // of the current symbol's instructions
	for at := 0; at < len(listing); {
		line := nextRecord(listing[at:])
		at += len(line)
		understood := true
		switch {
		case line[0] != '\t':
			finish()
			current, start = parseHeading(line), at
			understood = current != nil
		case current == nil:
			understood = false
		case bytes.HasPrefix(line, []byte("\trel ")):
			understood = current.addRelocation(string(line))
		case isInstruction(line):
			current.instructions = listing[start:at]
		default:
			understood = current.addContent(line)
		}
		if !understood {
			return nil, fmt.Errorf("the compiler printed a line that the lab does not understand: %.100q", bytes.TrimSpace(line))
		}
	}
	if current == nil {
		return nil, errors.New("the compiler listed no symbols")
	}
	finish()
	return symbols, nil
}

var recordEnd = regexp.MustCompile(`(?m)(\+0| SRODATA (dupok )?size=\d+( align=\w+)?)$\n?`)

// nextRecord returns the next line, or several if a name in it spans them.
func nextRecord(listing []byte) []byte {
	line := listing
	if end := bytes.IndexByte(listing, '\n'); end >= 0 {
		line = listing[:end+1]
	}
	isRelocation := bytes.HasPrefix(line, []byte("\trel "))
	if bytes.HasPrefix(line, []byte(namePrefix)) || isRelocation && bytes.Contains(line, []byte("ADDR "+namePrefix)) {
		if bytes.HasSuffix(line, []byte("+0\n")) {
			return line // the common case, without the cost of a regular expression
		}
		if end := recordEnd.FindIndex(listing); end != nil {
			return listing[:end[1]]
		}
	}
	return line
}

func parseHeading(line []byte) *entry {
	end := bytes.LastIndex(line, []byte(" S")) // a name may hold spaces, but what follows the section is in lower case
	if end < 0 {
		return nil
	}
	match := headingTail.FindSubmatch(line[end:])
	if match == nil {
		return nil
	}
	frame, _ := strconv.ParseInt(string(match[3]), 0, 0) // only a function has one
	return &entry{name: string(line[:end]), section: string(match[1]), size: string(match[2]), frame: int(frame)}
}

// isInstruction tells "0x0000 00000 (" from "0x0000 31 c9".
func isInstruction(line []byte) bool {
	_, rest, _ := bytes.Cut(line, []byte(" "))
	space := bytes.IndexByte(rest, ' ')
	return space > 2 && bytes.HasPrefix(line, []byte("\t0x")) && bytes.HasPrefix(rest[space:], []byte(" ("))
}

func (e *entry) addContent(line []byte) (understood bool) {
	offset, rest, _ := bytes.Cut(line, []byte(" "))
	if at, err := strconv.ParseInt(string(offset[1:]), 0, 64); err != nil || int(at) != len(e.content) {
		return false
	}
	for ; len(rest) > 2 && rest[0] != ' '; rest = rest[3:] { // two spaces come before the bytes as text
		var err error
		if e.content, err = hex.AppendDecode(e.content, rest[:2]); err != nil || rest[2] != ' ' {
			return false
		}
	}
	return true
}

func (e *entry) addRelocation(line string) (understood bool) {
	place, rest, _ := strings.Cut(strings.TrimPrefix(line, "\trel "), " t=")
	kind, rest, _ := strings.Cut(rest, " ")
	plus := strings.LastIndexByte(rest, '+')
	offsetText, _, _ := strings.Cut(place, "+")
	offset, err := strconv.Atoi(offsetText)
	if plus < 0 || err != nil {
		return false
	}
	if kind != "R_INITORDER" { // the imports, which the Graph has
		e.relocations = append(e.relocations, relocation{offset, kind, rest[:plus], rest[plus:]})
	}
	return true
}

func (e *entry) matters() bool {
	idleInitialiser := strings.HasSuffix(e.name, "..inittask") && len(e.relocations) == 0
	return e.name != "" && !strings.HasPrefix(e.section, "SDWARF") && !idleInitialiser
}

func (e *entry) kind() SymbolKind {
	switch {
	case strings.HasPrefix(e.section, "STEXT"):
		return Function
	case strings.HasPrefix(e.name, "type:") && !strings.HasPrefix(e.name, "type:."):
		return Type
	case strings.HasPrefix(e.section, "SRODATA") || strings.Contains(e.name, ".."):
		return Data
	}
	return Variable
}

func (e *entry) symbol() *Symbol {
	s := &Symbol{Name: e.name, Kind: e.kind(), listing: e.instructions, Size: e.frame}
	slices.SortStableFunc(e.relocations, func(a, b relocation) int { return cmp.Compare(a.offset, b.offset) })
	if s.Kind == Type {
		s.Methods = e.cutMethods()
	}
	// An abi.Type starts with two words: the size, and how much of that may be pointers.
	if word := bits.UintSize / 8; s.Kind == Type && len(e.content) >= 2*word {
		s.Size, s.HasPointers = int(binary.LittleEndian.Uint32(e.content)), binary.LittleEndian.Uint32(e.content[word:]) > 0
	}
	if s.Kind == Type || strings.HasPrefix(e.name, "go:itab.") {
		e.clearLocalTypeHash()
	}
	hash := sha256.New()
	fmt.Fprintln(hash, e.section, e.size, len(e.content))
	hash.Write(e.content)
	for _, r := range e.relocations {
		fmt.Fprintln(hash, r.offset, r.kind, strings.Map(dropDigit, r.target), r.addend)
		if r.target != "" && !r.fillsMap() {
			s.References = append(s.References, Reference{r.target, r.kind == "R_USEIFACE"})
			s.offsets = append(s.offsets, r.offset)
		}
	}
	hash.Sum(s.Hash[:0])
	return s
}

func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// clearLocalTypeHash removes the hash of a name such as p.T·3, since the types in functions are numbered across a package.
func (e *entry) clearLocalTypeHash() {
	const start, end = 16, 20 // after two words, in both abi.Type and abi.ITab
	if strings.Contains(e.name, "·") && len(e.content) >= end {
		clear(e.content[start:end])
	}
}

// cutMethods takes the method table off the end of a type, so that a method that nothing can call changes no hash.
// An entry is an abi.Method: the offsets of a name, a signature and two functions.
func (e *entry) cutMethods() []Method {
	const fields = 4
	first := slices.IndexFunc(e.relocations, func(r relocation) bool { return r.kind == "R_METHODOFF" }) - 1
	if first < 0 || (len(e.relocations)-first)%fields != 0 {
		return nil
	}
	var methods []Method
	for r := range slices.Chunk(e.relocations[first:], fields) {
		code := r[fields-1].target
		methods = append(methods, Method{
			Name:       code[strings.LastIndexByte(code, '.')+1:],
			References: []Reference{{r[1].target, true}, {r[2].target, false}, {r[3].target, false}},
		})
	}
	table := e.relocations[first].offset
	e.relocations = e.relocations[:first]
	e.content = e.content[:min(table, len(e.content))]
	e.size = strconv.Itoa(table)

	// In abi.UncommonType, two 16-bit counts of methods come before the distance to the table.
	for at := 0; at+12 <= len(e.content); at += 4 {
		counts, distance := e.content[at+4:at+8], binary.LittleEndian.Uint32(e.content[at+8:])
		if int(binary.LittleEndian.Uint16(counts)) == len(methods) && at+int(distance) == table {
			clear(counts)
		}
	}
	return methods
}
