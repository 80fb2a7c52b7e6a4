package input

import (
	"runtime"
	"sync"
	"time"
)

const (
	// longText is how many bytes make other cores worth waking.
	longText = 40 * chunkSize
	// lookahead is how many chunks may be scanned ahead of the reader.
	lookahead  = 6
	maxHelpers = 3
)

// A feed scans the chunks of a source, and delivers them in order. On long
// texts helpers read and scan ahead, and the consumer joins in when it would
// otherwise wait. Reads take turns; scans overlap.
type feed struct {
	reading sync.Mutex // guards the source and the order of the queue
	source  source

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
	if f.delivered == longText/chunkSize && f.source.size < longText || f.delivered == eagerChunks && f.source.size >= longText {
		f.source.mapFile()
		f.startHelpers()
	}
	if f.queue == nil {
		c := f.source.next()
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
	spare := runtime.GOMAXPROCS(0) - 1
	if f.source.size == 0 {
		spare-- // whatever is writing to the pipe needs a core
	}
	helpers := min(spare, maxHelpers)
	if helpers <= 0 {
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
	if f.source.ended {
		f.reading.Unlock()
		return false
	}
	c := f.source.next()
	c.scanning.Lock()
	f.queue <- c
	f.reading.Unlock()
	c.scan()
	c.scanning.Unlock()
	return true
}

// close returns once nothing is reading the text any more.
func (f *feed) close() {
	defer f.source.close()
	if f.queue == nil {
		return
	}
	close(f.stop)
	f.helpers.Wait()
	for len(f.queue) > 0 {
		(<-f.queue).recycle()
	}
}
