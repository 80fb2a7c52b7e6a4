package process

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	// maxOutput is more than any answer within the limits, and ends a program that prints for ever.
	maxOutput = 256 << 20
	// keptEnd is how much is kept of the start of endless output, and of each end of standard error.
	keptEnd = 1 << 20
)

// outputPipes carry a program's standard output and error. Those of [exec.Cmd]
// would not do, as on Linux the program outlives the command that starts it.
type outputPipes struct {
	readers, writers []*os.File
	ended            chan struct{}
}

func connect(cmd *exec.Cmd, output, complaints io.Writer) (*outputPipes, error) {
	pipes := &outputPipes{ended: make(chan struct{})}
	var copying sync.WaitGroup
	for _, destination := range []io.Writer{output, complaints} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		pipes.readers = append(pipes.readers, reader)
		pipes.writers = append(pipes.writers, writer)
		copying.Go(func() { io.Copy(destination, reader) })
	}
	cmd.Stdout, cmd.Stderr = pipes.writers[0], pipes.writers[1]
	go func() {
		copying.Wait()
		close(pipes.ended)
	}()
	return pipes, nil
}

func (p *outputPipes) closeWriters() {
	for _, writer := range p.writers {
		writer.Close()
	}
}

func (p *outputPipes) awaitEnd(patience time.Duration) {
	select {
	case <-p.ended:
	case <-time.After(patience):
	}
}

// finish reads what is left, and gives up on a writer that could not be killed.
func (p *outputPipes) finish() {
	p.awaitEnd(lingering)
	for _, reader := range p.readers {
		reader.Close()
	}
	<-p.ended
}

// A cappedBuffer keeps the first maxOutput bytes written to it, and then calls full.
type cappedBuffer struct {
	kept bytes.Buffer
	full func()
}

func (c *cappedBuffer) Write(p []byte) (int, error) {
	room := maxOutput - c.kept.Len()
	c.kept.Write(p[:min(len(p), room)])
	if c.isFull() {
		c.full()
	}
	return len(p), nil
}

func (c *cappedBuffer) isFull() bool { return c.kept.Len() == maxOutput }

func (c *cappedBuffer) bytes() []byte {
	if c.isFull() {
		return c.kept.Bytes()[:keptEnd]
	}
	return c.kept.Bytes()
}

// An endsBuffer keeps the first and the last keptEnd bytes written to it.
type endsBuffer struct {
	head, tail bytes.Buffer
	dropped    int64
}

func (e *endsBuffer) Write(p []byte) (int, error) {
	forHead := min(len(p), keptEnd-e.head.Len())
	e.head.Write(p[:forHead])
	e.tail.Write(p[forHead:])
	excess := max(0, e.tail.Len()-keptEnd)
	e.tail.Next(excess)
	e.dropped += int64(excess)
	return len(p), nil
}

func (e *endsBuffer) bytes() []byte {
	var gap []byte
	if e.dropped > 0 {
		gap = fmt.Appendf(nil, "\n[%d bytes left out]\n", e.dropped)
	}
	return slices.Concat(e.head.Bytes(), gap, e.tail.Bytes())
}

// Excerpt returns the first and last lines of a program's text, fit for a terminal.
// Both ends matter: Java and Go name an exception first, and Python names it last.
func Excerpt(text []byte, first, last int) []string {
	trimmed := strings.TrimRightFunc(string(text), unicode.IsSpace)
	if trimmed == "" {
		return nil
	}
	lines := strings.Split(trimmed, "\n")
	if hidden := len(lines) - first - last; hidden > 1 {
		lines = slices.Replace(lines, first, first+hidden, fmt.Sprintf("[%d lines left out]", hidden))
	}
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return lines
}

func printable(line string) string {
	const longest = 300
	characters := slices.DeleteFunc([]rune(line), func(r rune) bool { return unicode.IsControl(r) && r != '\t' })
	if len(characters) > longest {
		characters = slices.Replace(characters, longest/2, len(characters)-longest/2, '…')
	}
	return string(characters)
}
