// Package lookalikes holds code that resembles a faulty retry and is none.
package lookalikes

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"path"
	"strings"
	"time"
)

type Store interface {
	Put(ctx context.Context, key string) error
	Next(ctx context.Context) (string, error)
}

// Kind: other
func FirstReachable(hosts io.Reader) net.Conn {
	lines := bufio.NewScanner(hosts)
	for lines.Scan() {
		if conn, err := net.Dial("tcp", "gateway:53"); err == nil {
			return conn
		}
	}
	return nil
}

// Kind: other
func Chat(ctx context.Context, s Store, in *bufio.Reader) {
	for {
		line, _ := in.ReadString('\n')
		if line == "" {
			return
		}
		if err := s.Put(ctx, "turn"); err != nil {
			log.Print(err)
		}
	}
}

// Kind: other
func SkipBadRecords(ctx context.Context, s Store) string {
	for {
		if record, err := s.Next(ctx); err == nil {
			return record
		}
	}
}

// Kind: other
func NearestParent(ctx context.Context, s Store, dir string) {
	for {
		dir = path.Dir(dir)
		if s.Put(ctx, "marker") == nil {
			return
		}
	}
}

type pool struct {
	servers []string
	current string
}

// Kind: other
func (p *pool) EachServerOnce() (err error) {
	for i := 0; i < len(p.servers); i++ {
		p.current = p.servers[i]
		if _, err = net.Dial("tcp", "proxy:1"); err == nil {
			break
		}
	}
	return err
}

type Keys interface{ SelectKey() string }

// Kind: retry
func RotateKeys(ctx context.Context, s Store, keys Keys) (err error) {
	for range 5 {
		key := keys.SelectKey()
		log.Print(key)
		if err = s.Put(ctx, "job"); err == nil {
			break
		}
	}
	return err
}

// Kind: other
func WaitForLock(ctx context.Context, update func(context.Context, func() error) error) {
	held := errors.New("held")
	for {
		if err := update(ctx, func() error { return held }); err != held {
			return
		}
		time.Sleep(time.Second)
	}
}

var ErrAgain = errors.New("again")

// Kind: retry
func RunAsAsked(op func() error) (err error) {
	for range 5 {
		if err = op(); !errors.Is(err, ErrAgain) {
			break
		}
	}
	return err
}

// Kind: retry
func UpgradeOnce(url string) error {
again:
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	if resp.StatusCode == http.StatusForbidden && !strings.HasPrefix(url, "https") {
		url = resp.Header.Get("Location")
		goto again
	}
	return nil
}

// Kind: other
func PollExport(url string) error {
	for {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusAccepted {
			return err
		}
		time.Sleep(time.Second)
	}
}

type Hosts interface {
	Current() string
	Freeze(host string)
}

// Kind: other
func FailOver(ctx context.Context, s Store, hosts Hosts) {
	for {
		host := hosts.Current()
		if s.Put(ctx, "job") == nil {
			return
		}
		hosts.Freeze(host)
	}
}

type workers struct{ attempts []int }

func (w *workers) again(id int) bool {
	if w.attempts[id] >= 5 {
		w.attempts[id] = 0
		return false
	}
	w.attempts[id]++
	time.Sleep(time.Second)
	return true
}

// Kind: retry
func (w *workers) CountPerWorker(ctx context.Context, s Store, id int) {
	for s.Put(ctx, "job") != nil && w.again(id) {
	}
}

// Kind: retry
func AskTheCaller(ctx context.Context, s Store, onError func(error) bool) {
	for {
		if err := s.Put(ctx, "job"); err == nil || !onError(err) {
			return
		}
	}
}

type lease struct{ store Store }

func (l *lease) release() error { return l.store.Put(context.Background(), "released") }

// Kind: retry
func thrice(op, after func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			break
		}
		after()
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func (l *lease) MethodValues() error { return thrice(l.release, l.release) }

type order struct {
	customer string
	goods    *parcel
	last     bool
}

type parcel struct{ number int }

type dispatcher struct {
	ship    func(context.Context, *parcel) error
	inbox   chan *order
	waiting map[string][]*order
	open    map[int]bool
	oldest  int
}

func NewDispatcher(ship func(context.Context, *parcel) error) *dispatcher {
	return &dispatcher{ship: ship, inbox: make(chan *order), waiting: map[string][]*order{}, open: map[int]bool{}}
}

// Kind: other
func (d *dispatcher) QueuePerKey(ctx context.Context) {
	for next := range d.inbox {
		for next != nil {
			if next.last {
				return
			}
			number := next.goods.number
			if err := d.ship(ctx, next.goods); err != nil {
				log.Print(err)
			}
			queue, ok := d.waiting[next.customer]
			if !ok {
				log.Print("no queue")
			}
			if len(queue) == 0 {
				delete(d.waiting, next.customer)
				next = nil
			} else {
				next = queue[0]
				d.waiting[next.customer] = queue[1:]
			}
			if d.oldest > 0 {
				isOldest := true
				for other := range d.open {
					if other < number {
						isOldest = false
						break
					}
				}
				if isOldest {
					d.oldest = number
				}
			}
		}
	}
}

// After a failure nothing sets the timer again, so no attempt follows.
//
// Kind: other
func SpentTimer(ctx context.Context, s Store) {
	timer := time.NewTimer(0)
	for {
		select {
		case <-timer.C:
			if s.Put(ctx, "job") != nil {
				continue
			}
			timer.Reset(time.Minute)
		case <-ctx.Done():
			return
		}
	}
}
