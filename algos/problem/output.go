package problem

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/algolab/algolab/algos/internal/digits"
)

// CheckOutput returns nil if output holds a right answer to each of the valid
// cases, and else names the first thing wrong. Answers are plain integers between
// any whitespace; if strict, the spacing must be the judge's too.
func (d *Description[In]) CheckOutput(cases []In, output []byte, strict bool) error {
	words := outputWords{rest: output, line: 1}
	var exact []byte
	for index, input := range cases {
		answer, err := d.nextAnswer(&words, input)
		if err == nil {
			err = d.Check(input, answer)
		}
		if err != nil {
			return fmt.Errorf("case %d: %w", index+1, err)
		}
		if strict {
			exact = digits.AppendLine(exact, answer, d.separator())
		}
	}
	if word := words.next(); word != nil {
		return fmt.Errorf("line %d: found %.40q after the last answer", words.line, word)
	}
	if strict && !bytes.Equal(output, exact) {
		same := 0
		for same < min(len(output), len(exact)) && output[same] == exact[same] {
			same++
		}
		return fmt.Errorf("line %d: found %s, expected %s", bytes.Count(output[:same], []byte("\n"))+1, firstByte(output[same:]), firstByte(exact[same:]))
	}
	return nil
}

func (d *Description[In]) separator() byte {
	if d.AnswerLines == nil {
		return ' '
	}
	return '\n'
}

func (d *Description[In]) nextAnswer(words *outputWords, input In) (answer []int, err error) {
	for done := false; !done; {
		word := words.next()
		if word == nil {
			return nil, fmt.Errorf("the output ends after %d numbers of this answer", len(answer))
		}
		value, err := strconv.Atoi(string(word))
		if err != nil || word[0] == '+' || word[0] == '0' && len(word) > 1 {
			return nil, fmt.Errorf("line %d: found %.40q, expected a plain integer", words.line, word)
		}
		if answer = append(answer, value); d.AnswerLines == nil {
			done = words.atLineEnd()
		} else {
			done = len(answer) == d.AnswerLines(input)
		}
	}
	return answer, nil
}

func firstByte(text []byte) string {
	if len(text) == 0 {
		return "the end of the output"
	}
	return strconv.Quote(string(text[:1]))
}

type outputWords struct {
	rest []byte
	line int
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// atLineEnd skips the spaces that are not line breaks.
func (w *outputWords) atLineEnd() bool {
	for len(w.rest) > 0 && w.rest[0] != '\n' && isSpace(w.rest[0]) {
		w.rest = w.rest[1:]
	}
	return len(w.rest) == 0 || w.rest[0] == '\n'
}

// next returns the next word, or nil.
func (w *outputWords) next() (word []byte) {
	for w.atLineEnd() {
		if len(w.rest) == 0 {
			return nil
		}
		w.rest, w.line = w.rest[1:], w.line+1
	}
	end := slices.IndexFunc(w.rest, isSpace)
	if end < 0 {
		end = len(w.rest)
	}
	word, w.rest = w.rest[:end], w.rest[end:]
	return word
}
