package input

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/algolab/algolab/algos/internal/scan"
)

const (
	chunkSize = 64 << 10
	// eagerChunks is how many chunks may be cut short at the first whole line, so
	// that a bad size is refused without waiting for a slow writer.
	eagerChunks = 4
	// longText is how many bytes make other cores worth waking.
	longText = 40 * chunkSize
	// lookahead is how many chunks may be scanned ahead of the reader.
	lookahead  = 12
	maxHelpers = 3
)

// A feed cuts text into chunks, scans them, and delivers them in order. On long
// texts helpers read and scan ahead, and the consumer joins in when it would
// otherwise wait. Reads take turns; scans overlap.
type feed struct {
	reading sync.Mutex // guards the next four fields and the order of the queue
	text    io.Reader
	carry   []byte // what followed the last cut
	chunks  int
	ended   bool

	size      int64 // of the text, or 0 if unknown
	delivered int
	queue     chan *chunk
	tickets   chan struct{} // one is spent on each chunk read, and returned on delivery
	stop      chan struct{}
	helpers   sync.WaitGroup
}

// next returns the next chunk. It must not be called after the last.
func (f *feed) next() *chunk {
	f.delivered++
	// The first chunks come alone, as they may hold a size that ends the reading.
	if f.delivered == longText/chunkSize && f.size < longText || f.delivered == eagerChunks && f.size >= longText {
		f.startHelpers()
	}
	if f.queue == nil {
		c := f.read()
		c.scan()
		return c
	}
	var head *chunk
	ready := func() bool {
		for {
			if head == nil && len(f.queue) > 0 {
				head = <-f.queue
			}
			if head != nil && head.scanning.TryLock() {
				return true
			}
			if !f.tryTicket() || !f.work() {
				return false
			}
		}
	}
	if !spin(ready) {
		if head == nil {
			head = <-f.queue
		}
		head.scanning.Lock()
	}
	head.scanning.Unlock()
	f.tickets <- struct{}{}
	return head
}

// spin retries for a while before the caller has to sleep. A chunk takes some
// 20 µs, and waking a core can take ten times as long.
func spin(try func() bool) bool {
	const patience = 500 * time.Microsecond
	if try() {
		return true
	}
	for start := time.Now(); time.Since(start) < patience; {
		if try() {
			return true
		}
	}
	return false
}

func (f *feed) startHelpers() {
	helpers := min(runtime.GOMAXPROCS(0)-1, maxHelpers)
	if helpers == 0 {
		return
	}
	f.queue, f.tickets, f.stop = make(chan *chunk, lookahead), make(chan struct{}, lookahead), make(chan struct{})
	for range lookahead {
		f.tickets <- struct{}{}
	}
	for range helpers {
		f.helpers.Go(func() {
			for f.awaitTicket() && f.work() {
			}
		})
	}
}

func (f *feed) tryTicket() bool {
	select {
	case <-f.tickets:
		return true
	default:
		return false
	}
}

// awaitTicket returns false if the feed is closed first.
func (f *feed) awaitTicket() bool {
	if spin(f.tryTicket) {
		return true
	}
	select {
	case <-f.tickets:
		return true
	case <-f.stop:
		return false
	}
}

// work reads and scans one chunk, unless the text has ended.
func (f *feed) work() bool {
	if !spin(f.reading.TryLock) {
		f.reading.Lock()
	}
	if f.ended {
		f.reading.Unlock()
		return false
	}
	c := f.read()
	c.scanning.Lock()
	f.queue <- c
	f.reading.Unlock()
	c.scan()
	c.scanning.Unlock()
	return true
}

// close returns once nothing is reading the text any more.
func (f *feed) close() {
	if f.queue == nil {
		return
	}
	close(f.stop)
	f.helpers.Wait()
	for len(f.queue) > 0 {
		(<-f.queue).recycle()
	}
}

func (f *feed) read() *chunk {
	c := newChunk()
	f.chunks++
	filled := copy(c.buffer, f.carry)
	for filled < len(c.buffer) && !f.ended {
		n, err := f.text.Read(c.buffer[filled:])
		filled += n
		if f.ended = err != nil; f.ended && !errors.Is(err, io.EOF) {
			c.failure = err
		}
		if f.chunks <= eagerChunks && isPlainLines(c.buffer[:filled], n) {
			break
		}
	}
	c.text, c.last = c.buffer[:filled], f.ended
	if !c.last || c.failure != nil {
		c.text = c.text[:cut(c.text)]
	}
	f.carry = append(f.carry[:0], c.buffer[len(c.text):filled]...)
	return c
}

// isPlainLines reports whether the last fresh bytes complete a line of bare
// numbers. Other text waits, since its meaning may depend on what follows.
func isPlainLines(text []byte, fresh int) bool {
	return len(text) < chunkSize && bytes.IndexByte(text[len(text)-fresh:], '\n') >= 0 &&
		len(bytes.TrimLeft(text[:min(len(text), 4096)], "0123456789 \t\r\n")) == 0
}

// cut returns where a chunk should end: after a line if possible, else between
// numbers, and never inside a CRLF.
func cut(text []byte) int {
	// Only the forward search is vectorised, so it first finds the stretch to look in.
	const stretch = 256
	for end := len(text); end > 0; end -= stretch {
		if bytes.IndexByte(text[max(0, end-stretch):end], '\n') >= 0 {
			return bytes.LastIndexByte(text[:end], '\n') + 1
		}
	}
	text = bytes.TrimSuffix(text, []byte("\r"))
	if at := bytes.LastIndexByte(text, '\r'); at >= 0 {
		return at + 1
	}
	if at := bytes.LastIndexAny(text, " \t"); at >= 0 {
		return at + 1
	}
	return len(text)
}

func (c *chunk) scan() { c.plain = scan.Fastest(c.Numbers, c.text) }
