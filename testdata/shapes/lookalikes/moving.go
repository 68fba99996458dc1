package lookalikes

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"syscall"
	"time"
)

type Queue interface {
	Pop() (string, bool)
	Len() int
}

// Kind: other
func FirstThatSticks(ctx context.Context, s Store, q Queue) {
	for {
		if _, ok := q.Pop(); !ok {
			return
		}
		if s.Put(ctx, "job") == nil {
			return
		}
	}
}

// Kind: other
func RelayFirstCaller(l net.Listener) net.Conn {
	for {
		caller, err := l.Accept()
		if err != nil {
			return nil
		}
		if upstream, err := net.Dial("tcp", "backend:1"); err == nil {
			return upstream
		}
		caller.Close()
	}
}

// Kind: other
func ForwardOneChunk(ctx context.Context, s Store, r io.Reader) {
	buf := make([]byte, 512)
	for {
		if _, err := r.Read(buf); err != nil {
			return
		}
		if s.Put(ctx, "chunk") == nil {
			return
		}
	}
}

type Ring interface {
	Any() string
	Besides(tried []string) string
}

// Kind: other
func NotTheSameTwice(ring Ring) net.Conn {
	var tried []string
	for range 5 {
		host := ring.Besides(tried)
		if conn, err := net.Dial("tcp", host); err == nil {
			return conn
		}
		tried = append(tried, host)
	}
	return nil
}

// Kind: other
func MarkAsTried(choose func(map[string]bool) string) net.Conn {
	tried := map[string]bool{}
	for range 5 {
		host := choose(tried)
		if conn, err := net.Dial("tcp", host); err == nil {
			return conn
		}
		tried[host] = true
	}
	return nil
}

// Kind: other
func OncePerMember(ctx context.Context, s Store, members Queue) (err error) {
	for i := 0; i < members.Len(); i++ {
		if err = s.Put(ctx, "job"); err == nil {
			break
		}
	}
	return err
}

func putAt(ctx context.Context, s Store, offset int) error { return s.Put(ctx, "block") }

// Kind: other
func FirstFreeBlock(ctx context.Context, s Store) {
	for offset := 0; offset < 1<<20; offset += 4096 {
		if putAt(ctx, s, offset) == nil {
			return
		}
	}
}

// Kind: other
func Bisect(url string, batch []byte) error {
	_, err := http.Post(url, "text/plain", bytes.NewReader(batch))
	if err == nil || len(batch) < 2 {
		return err
	}
	half := len(batch) / 2
	return errors.Join(Bisect(url, batch[:half]), Bisect(url, batch[half:]))
}

// Kind: other
func uninterrupted(op func() error) error {
	for {
		if err := op(); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// Kind: other
func DialThroughSignals(addr string) (conn net.Conn, err error) {
	err = uninterrupted(func() error {
		conn, err = net.Dial("tcp", addr)
		return err
	})
	return conn, err
}

// Kind: retry
func LocalAgent(path string) (conn net.Conn, err error) {
	for n := range 5 {
		if conn, err = net.Dial("unix", path); err == nil {
			break
		}
		time.Sleep(time.Millisecond << n)
	}
	return conn, err
}

type StorePool struct {
	members []Store
	turn    int
}

func (p *StorePool) GetClient() Store {
	p.turn++
	return p.members[p.turn%len(p.members)]
}

// Kind: retry
func AnotherMember(ctx context.Context, pool *StorePool) (err error) {
	for range 3 {
		if err = pool.GetClient().Put(ctx, "job"); err == nil {
			break
		}
	}
	return err
}
