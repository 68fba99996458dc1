package lookalikes

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"runtime/trace"
	"strings"
	"time"
)

// Kind: retry
func WaitsInARegion(ctx context.Context, addr string) (err error) {
	for range 4 {
		if _, err = net.Dial("tcp", addr); err == nil {
			break
		}
		trace.WithRegion(ctx, "rest", func() { time.Sleep(time.Second) })
	}
	return err
}

var errOnceMore = errors.New("retry at once")

// The standard library never returns an error of the project's.
//
// Kind: retry
func OwnErrorFromElsewhere(addr string) (err error) {
	for range 4 {
		if _, err = net.Dial("tcp", addr); errors.Is(err, errOnceMore) {
			continue
		}
		if err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type replica struct {
	addr string
	down bool
}

type cluster struct{ replicas []*replica }

func (c *cluster) anyUp() (up *replica) {
	for _, r := range c.replicas {
		if !r.down {
			up = r
		}
	}
	return up
}

func (r *replica) call() error {
	_, err := net.Dial("tcp", r.addr)
	if err != nil {
		r.down = true
	}
	return err
}

// Kind: retry
func (c *cluster) MarksAndMovesOn() error {
	for range 9 {
		r := c.anyUp()
		if r == nil {
			break
		}
		if r.call() == nil {
			return nil
		}
	}
	return errors.New("all are down")
}

type fault struct{ message string }

func (f *fault) Error() string { return f.message }

func claimName(url string) error {
	resp, err := http.Post(url, "text/plain", strings.NewReader("name"))
	if err != nil {
		return &fault{}
	}
	return resp.Body.Close()
}

// The message is empty, and so has no such phrase.
//
// Kind: other
func OnlyForOnePhrase(url string) error {
	for {
		err := claimName(url)
		if f, ok := err.(*fault); !ok || !strings.Contains(f.message, "is taken") {
			return err
		}
	}
}

// Kind: retry
func WatchesItsOwnDeadline(ctx context.Context, addr string) error {
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		if _, err := net.Dial("tcp", addr); err == nil {
			return nil
		}
		select {
		case <-limited.Done():
			return limited.Err()
		case <-time.After(time.Second):
		}
	}
}

// meter says so if the reader below cannot go back.
type meter struct{ source io.Reader }

func (m *meter) Read(p []byte) (int, error) { return m.source.Read(p) }

func (m *meter) Seek(offset int64, whence int) (int64, error) {
	if seeker, ok := m.source.(io.Seeker); ok {
		return seeker.Seek(offset, whence)
	}
	return 0, errors.New("cannot seek")
}

// Kind: retry
func SeeksOrGivesUp(url string, source io.Reader) (err error) {
	body := &meter{source}
	for range 4 {
		if _, err = body.Seek(0, io.SeekStart); err != nil {
			break
		}
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type decoder interface{ Decode(into any) error }

func fetchInto(url string, open func(io.Reader) decoder, into any) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	return open(resp.Body).Decode(into)
}

// Kind: other
func InBatches(url string, open func(io.Reader) decoder, names []string) {
	for i := 0; i < len(names); i += 50 {
		var page struct{ Found *int }
		if fetchInto(url+strings.Join(names[i:min(i+50, len(names))], ","), open, &page) != nil {
			continue
		}
		if page.Found == nil {
			return
		}
	}
}

var errLostRace = errors.New("conflict")

func dropDraft(addr string) error {
	_, err := net.Dial("tcp", addr)
	return err
}

func publish(addr string, isStale func() bool) error {
	if isStale() {
		dropDraft(addr)
		return errLostRace
	}
	return nil
}

// What becomes of the clean-up has no bearing on the loop.
func CleansUpOnTheWay(addr string, isStale func() bool) error {
	for {
		if err := publish(addr, isStale); err != errLostRace {
			return err
		}
	}
}
