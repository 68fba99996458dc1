package lookalikes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"example.org/watch"
)

var tickets atomic.Int64

// Kind: other
func NextTicket(ctx context.Context, s Store, end time.Time) {
	for time.Now().Before(end) {
		key := fmt.Sprint("job-", tickets.Add(1))
		if err := s.Put(ctx, key); err != nil {
			log.Print(err)
		}
	}
}

// Finds: immediateretry
func CountedInTheOpen(ctx context.Context, s Store) (err error) {
	for tickets.Add(1) < 100 {
		if err = s.Put(ctx, "job"); err == nil {
			break
		}
	}
	return err
}

func lookUp(keys []string) error {
	text, _ := json.Marshal(&keys)
	_, err := http.PostForm("https://example.com/search", url.Values{"keys": {string(text)}})
	return err
}

// Kind: other
func NextBatch(keys []string) {
	for len(keys) > 0 {
		n := min(len(keys), 100)
		batch := keys[:n]
		keys = keys[n:]
		if err := lookUp(batch); err != nil {
			log.Print(err)
		}
	}
}

// Finds: immediateretry
func SameBatch(keys []string) {
	for len(keys) > 0 {
		n := min(len(keys), 100)
		if err := lookUp(keys[:n]); err != nil {
			continue
		}
		keys = keys[n:]
	}
}

func askLeader(hosts []string) (err error) {
	for _, host := range hosts {
		var resp *http.Response
		if resp, err = http.Get(host); err != nil {
			continue
		}
		if resp.StatusCode == http.StatusOK {
			return json.NewDecoder(resp.Body).Decode(new(string))
		}
		err = errors.New(resp.Status)
	}
	return err
}

// Kind: retry
func UntilOneLeads(hosts []string) (err error) {
	for range 5 {
		if err = askLeader(hosts); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func OnlyStarted(addr string) (w *watch.Watcher, err error) {
	for range 5 {
		if w, err = watch.New(addr); err == nil {
			break
		}
	}
	return w, err
}

// Finds: immediateretry
func StartedAndAwaited(addr string) (w *watch.Watcher, err error) {
	for range 5 {
		if w, err = watch.NewConnected(addr); err == nil {
			break
		}
	}
	return w, err
}

type refusal struct{ Reason string }

func (r *refusal) Error() string { return r.Reason }

// Kind: retry
func UntilTheCodeExpires(ctx context.Context, s Store, pace *struct{ slow bool }) error {
	for {
		var r *refusal
		if err := s.Put(ctx, "code"); !errors.As(err, &r) {
			return err
		}
		switch r.Reason {
		case "slow_down":
			pace.slow = true
			time.Sleep(10 * time.Second)
		case "expired_token":
			return errors.New("too late")
		default:
			return r
		}
	}
}

// Kind: retry
func UntilTheBodySaysExpired(address string) error {
	for {
		resp, err := http.Get(address)
		if err != nil || resp.StatusCode == http.StatusOK {
			return err
		}
		var r refusal
		json.NewDecoder(resp.Body).Decode(&r)
		switch r.Reason {
		case "authorization_pending":
			time.Sleep(5 * time.Second)
		case "expired_token":
			return errors.New("too late")
		default:
			return &r
		}
	}
}

// Finds: unboundedretry
func AnyErrorButExpiry(ctx context.Context, s Store) error {
	for {
		err := s.Put(ctx, "code")
		if r := new(refusal); err == nil || errors.As(err, &r) && r.Reason == "expired_token" {
			return err
		}
		time.Sleep(time.Second)
	}
}
