package input

// strictFault finds the first departure of a line from the judges' format: plain
// numbers, single spaces and LF. If aligned, spaces may also pad the columns.
// found is empty if there is none.
func strictFault(body, ending []byte, aligned bool) (offset int, found, expected string) {
	for at, b := range body {
		startsWord := at == 0 || body[at-1] == ' '
		switch {
		case b == ' ' && at == len(body)-1:
			return at, "a trailing space", "the end of the line"
		case b == ' ' && startsWord && !aligned:
			return at, "an extra space", "a number"
		case b == '0' && startsWord && at+1 < len(body) && isDigits(body[at+1:at+2]):
			return at, "a leading zero", "a plain number"
		case b != ' ' && !isDigits(body[at:at+1]):
			_, size := decodeRune(body[at:])
			return at, quote(body[at : at+size]), "a digit or a space"
		}
	}
	switch {
	case len(body) == 0 && len(ending) > 0:
		return 0, "an empty line", "numbers"
	case len(body) > 0 && len(ending) == 0:
		return len(body), "the end of the input", "a final newline"
	case len(ending) > 0 && ending[0] == '\r':
		return len(body), "a carriage return", "LF line ends"
	}
	return 0, "", ""
}
