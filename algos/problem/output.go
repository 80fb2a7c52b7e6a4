package problem

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
)

// The limits that end an endless answer.
const (
	longestAnswerWord = 1000
	longestAnswerGap  = 16 << 20 // bytes of whitespace
	// spareNumbers is how many more numbers a line may have than the default's answer.
	spareNumbers = 1 << 16
)

// CheckOutput returns nil if output holds a right answer to each of the valid
// cases, and else names the first thing wrong. Answers are plain integers between
// any whitespace; if strict, the spacing must be the judge's too.
func (d *Description[In]) CheckOutput(cases []In, output []byte, strict bool) error {
	return d.CheckOutputFrom(cases, bytes.NewReader(output), strict)
}

// CheckOutputFrom is [Description.CheckOutput] for output that may never end. It
// stops reading at the first thing wrong, and returns a failure to read unchanged.
func (d *Description[In]) CheckOutputFrom(cases []In, output io.Reader, strict bool) error {
	words := outputWords{text: bufio.NewReader(output), line: 1}
	err := d.checkAnswers(cases, &words)
	switch {
	case words.failure != nil && words.failure != io.EOF:
		return words.failure
	case err == nil && strict:
		return words.misspacing
	}
	return err
}

func (d *Description[In]) checkAnswers(cases []In, words *outputWords) error {
	words.skipSpace()
	words.expectSpace("")
	for index, input := range cases {
		answer, err := d.nextAnswer(words, input)
		if err == nil {
			err = d.Check(input, answer)
		}
		if err != nil {
			return fmt.Errorf("case %d: %w", index+1, err)
		}
	}
	word, err := words.next()
	if len(word) > 0 {
		return fmt.Errorf("line %d: found %.40q after the last answer", words.wordLine, word)
	}
	return err
}

func (d *Description[In]) separator() byte {
	if d.AnswerLines == nil {
		return ' '
	}
	return '\n'
}

func (d *Description[In]) nextAnswer(words *outputWords, input In) (answer []int, err error) {
	longest := spareNumbers
	for {
		value, err := words.nextInteger(len(answer))
		if err != nil {
			return nil, err
		}
		answer = append(answer, value)
		if d.AnswerLines == nil && words.atLineEnd() || d.AnswerLines != nil && len(answer) == d.AnswerLines(input) {
			words.expectSpace("\n")
			return answer, nil
		}
		words.expectSpace(string(d.separator()))
		if d.AnswerLines == nil && len(answer) == spareNumbers {
			right, _ := d.Default().Solve(input) // the case is valid
			longest += len(right)
		}
		if d.AnswerLines == nil && len(answer) >= longest {
			return nil, fmt.Errorf("line %d: found more than %d numbers, expected %d", words.wordLine, longest, longest-spareNumbers)
		}
	}
}

// outputWords reads a word and the whitespace after it at a time.
type outputWords struct {
	text           *bufio.Reader
	failure        error // io.EOF at the end
	line, wordLine int
	word           []byte
	space          []byte // the first bytes of the whitespace
	spaceLength    int
	misspacing     error // the first departure from the judge's spacing
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// take reads the next byte if it is whitespace, or if it is not, as space says.
func (w *outputWords) take(space bool) (b byte, ok bool) {
	if w.failure != nil {
		return 0, false
	}
	b, w.failure = w.text.ReadByte()
	if w.failure == nil && isSpace(b) != space {
		w.failure = w.text.UnreadByte()
		return 0, false
	}
	return b, w.failure == nil
}

func (w *outputWords) skipSpace() {
	w.wordLine, w.space = w.line, w.space[:0]
	for w.spaceLength = 0; w.spaceLength <= longestAnswerGap; w.spaceLength++ {
		b, ok := w.take(true)
		if !ok {
			return
		}
		if b == '\n' {
			w.line++
		}
		if len(w.space) < 2 {
			w.space = append(w.space, b)
		}
	}
}

func (w *outputWords) atLineEnd() bool { return w.line > w.wordLine || w.failure != nil }

// next returns the next word, which is empty at the end.
func (w *outputWords) next() ([]byte, error) {
	if w.spaceLength > longestAnswerGap {
		return nil, fmt.Errorf("line %d: found more than the limit of %d MiB of whitespace", w.wordLine, longestAnswerGap>>20)
	}
	for w.word = w.word[:0]; len(w.word) <= longestAnswerWord; {
		b, ok := w.take(false)
		if !ok {
			break
		}
		w.word = append(w.word, b)
	}
	w.skipSpace()
	return w.word, nil
}

func (w *outputWords) nextInteger(earlier int) (int, error) {
	word, err := w.next()
	if err != nil {
		return 0, err
	}
	if len(word) == 0 {
		return 0, fmt.Errorf("the output ends after %d numbers of this answer", earlier)
	}
	value, err := strconv.Atoi(string(word))
	if err != nil || word[0] == '+' || word[0] == '0' && len(word) > 1 || bytes.HasPrefix(word, []byte("-0")) {
		return 0, fmt.Errorf("line %d: found %.40q, expected a plain integer", w.wordLine, word)
	}
	return value, nil
}

// expectSpace compares the last whitespace with the judge's, which is one byte or none.
func (w *outputWords) expectSpace(want string) {
	if w.misspacing != nil || string(w.space) == want {
		return
	}
	found, surplus := bytes.CutPrefix(w.space, []byte(want))
	line, expected := w.wordLine, strconv.Quote(want)
	if surplus {
		expected = "no more whitespace"
	}
	if surplus && want == "\n" {
		line++
	}
	if len(found) == 0 {
		w.misspacing = fmt.Errorf("line %d: found the end of the output, expected %s", line, expected)
	} else {
		w.misspacing = fmt.Errorf("line %d: found %q, expected %s", line, found[:1], expected)
	}
}
