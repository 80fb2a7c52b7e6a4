package lexer

// strictFault finds the first departure of a piece from the judges' format: plain
// numbers, single spaces and LF. found is empty if there is none.
func (x *Lexer) strictFault(piece, ending []byte, endsLine bool) (offset int, found, expected string) {
	for at, b := range piece {
		startsWord := at == 0 || piece[at-1] == ' '
		switch {
		case b == ' ' && at == len(piece)-1 && endsLine:
			return at, "a trailing space", "the end of the line"
		case b == ' ' && startsWord && !x.options.Aligned:
			return at, "an extra space", "a number"
		case b == '0' && startsWord && at+1 < len(piece) && isDigit(piece[at+1]):
			return at, "a leading zero", "a plain number"
		case b != ' ' && !isDigit(b):
			_, size := decodeRune(piece[at:])
			return at, quote(piece[at : at+size]), "a digit or a space"
		}
	}
	switch {
	case len(piece) == 0 && endsLine && x.At.Column > 1: // the chunk before ended after a space
		return -1, "a trailing space", "the end of the line"
	case len(piece) == 0 && len(ending) > 0:
		return 0, "an empty line", "numbers"
	case len(piece) > 0 && len(ending) == 0 && endsLine:
		return len(piece), "the end of the input", "a final newline"
	case len(ending) > 0 && ending[0] == '\r':
		return len(piece), "a carriage return", "LF line ends"
	}
	return 0, "", ""
}
