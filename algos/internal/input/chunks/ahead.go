package chunks

import (
	"io"
	"runtime"
	"sync"
)

const (
	// longFile is how many bytes make other cores worth waking.
	longFile = 40 * Size
	// chunksPerCore is how far reading may run ahead of the consumer.
	chunksPerCore = 4
	mostCores     = 4
)

type seekableFile interface {
	io.ReaderAt
	io.Seeker
}

// A readAhead reads and scans the chunks of a long file on several cores.
//
// The chunks' buffers overlap by a [Window], and both neighbours find the same cut
// in it. So no chunk waits for another, and each is scanned by the core that read it.
type readAhead struct {
	file        seekableFile
	offset, end int64    // of the next buffer, and of the file
	queue       []*Chunk // in the file's order
	unclaimed   chan *Chunk
	buffer      []byte // the consumer's
	helpers     sync.WaitGroup
}

// startReadAhead takes over from a first chunk that filled its buffer. It returns
// nil if the file is better read in sequence.
func startReadAhead(text io.Reader, size int64) *readAhead {
	file, seekable := text.(seekableFile)
	cores := min(runtime.GOMAXPROCS(0), mostCores)
	if !seekable || size < longFile || cores < 2 {
		return nil
	}
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	a := &readAhead{file: file, offset: at - Window, end: max(at, end, size), unclaimed: make(chan *Chunk, cores*chunksPerCore)}
	a.buffer = make([]byte, aheadSize)
	for range cores - 1 {
		a.helpers.Go(func() {
			buffer := make([]byte, aheadSize)
			for c := range a.unclaimed {
				a.load(c, buffer)
			}
		})
	}
	return a
}

// next loads other chunks while it waits for the next one.
func (a *readAhead) next() *Chunk {
	for len(a.queue) < cap(a.unclaimed) && a.offset < a.end {
		c := newChunk()
		c.offset, c.Last = a.offset, a.offset+aheadSize >= a.end
		a.offset += aheadSize - Window
		if c.Last {
			a.offset = a.end
		}
		a.queue = append(a.queue, c)
		a.unclaimed <- c
	}
	head := a.queue[0]
	a.queue = a.queue[1:]
	for len(head.loaded) == 0 {
		select {
		case <-head.loaded:
			return head
		case c := <-a.unclaimed:
			a.load(c, a.buffer)
		}
	}
	<-head.loaded
	return head
}

// load scans a chunk in the calling core's own buffer, which stays in that core's cache.
// Text that the scanner takes is seldom needed again, so it is not kept.
func (a *readAhead) load(c *Chunk, buffer []byte) {
	a.read(c, buffer)
	c.scan()
	if c.Scanned && c.Failure == nil {
		c.text, c.unread = nil, a
	} else {
		c.text = append(c.ownBuffer(aheadSize)[:0], c.text...)
	}
	c.loaded <- struct{}{}
}

// read gives the chunk its text, or a failure.
func (a *readAhead) read(c *Chunk, buffer []byte) {
	text := buffer[:min(aheadSize, a.end-c.offset)]
	filled, err := a.file.ReadAt(text, c.offset)
	switch {
	case filled < len(text) && err == io.EOF:
		c.Last, c.Failure = true, ErrShrunk
	case filled < len(text):
		c.Last, c.Failure = true, err
	case c.Last:
		c.text = text[cut(text[:Window]):]
	default:
		c.text = text[cut(text[:Window]) : aheadSize-Window+cut(text[aheadSize-Window:])]
	}
}

func (a *readAhead) close() {
	close(a.unclaimed)
	a.helpers.Wait()
	for _, c := range a.queue {
		<-c.loaded
		c.Release()
	}
}
