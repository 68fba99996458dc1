// Package terminal tells whether a person is watching the output, and if so
// shows the progress of a long run.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// Interactive reports whether w is a terminal that understands ANSI codes.
func Interactive(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Colored reports whether output to w should have colour.
func Colored(w io.Writer) bool { return Interactive(w) && os.Getenv("NO_COLOR") == "" }

const (
	patience  = time.Second // a shorter run shows nothing
	refresh   = 100 * time.Millisecond
	clearLine = "\r\x1b[K"
)

// A Progress is a line that counts the packages done.
type Progress struct {
	mu          sync.Mutex
	done, total int

	stop    chan struct{}
	drawing sync.WaitGroup
}

// NewProgress starts a progress line, which shows only if w is a terminal.
func NewProgress(w io.Writer) *Progress {
	if !Interactive(w) {
		w = io.Discard
	}
	return startProgress(w)
}

func startProgress(w io.Writer) *Progress {
	p := &Progress{stop: make(chan struct{})}
	p.drawing.Go(func() {
		if !p.sleep(patience) {
			return
		}
		for more := true; more; more = p.sleep(refresh) {
			fmt.Fprint(w, clearLine, p.line())
		}
		fmt.Fprint(w, clearLine)
	})
	return p
}

// Set records that so many packages are done.
func (p *Progress) Set(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
}

// Stop takes the line away.
func (p *Progress) Stop() {
	close(p.stop)
	p.drawing.Wait()
}

// sleep reports whether d passed with no Stop.
func (p *Progress) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-p.stop:
		return false
	}
}

func (p *Progress) line() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.total == 0 {
		return "retrylint: listing packages"
	}
	return fmt.Sprintf("retrylint: %d of %d packages", p.done, p.total)
}
