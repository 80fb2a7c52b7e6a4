package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// Fmt scans with fmt.Fscan, as a first solution does.
func Fmt(dst *Numbers, text []byte) bool {
	dst.Values = dst.Values[:0]
	reader := bytes.NewReader(text)
	var value uint32
	for {
		if _, err := fmt.Fscan(reader, &value); err != nil {
			return errors.Is(err, io.EOF)
		}
		dst.Values = append(dst.Values, value)
	}
}

// Bufio scans with bufio.ScanWords and strconv, the usual cure for a slow Fscan.
func Bufio(dst *Numbers, text []byte) bool {
	dst.Values = dst.Values[:0]
	words := bufio.NewScanner(bytes.NewReader(text))
	words.Buffer(make([]byte, min(len(text)+1, bufio.MaxScanTokenSize)), bufio.MaxScanTokenSize)
	words.Split(bufio.ScanWords)
	for words.Scan() {
		value, err := strconv.Atoi(string(words.Bytes()))
		if err != nil || value < 0 {
			return false
		}
		dst.Values = append(dst.Values, uint32(value))
	}
	return words.Err() == nil
}
