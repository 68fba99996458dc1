package subject

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/retrylint/retrylint/test/inventory/subject/again"
)

var errGaveUp = errors.New("gave up")

func Immediate() error {
	for range 3 {
		if fetch() == nil {
			return nil
		}
	}
	return errGaveUp
}

func SleepsAfterLast() error {
	for i := 0; i < 4; i++ {
		if fetch() == nil {
			return nil
		}
		time.Sleep(time.Second << i)
	}
	return errGaveUp
}

func SleepsFirst() error {
	for i := 0; i <= 4; i++ {
		if i > 0 {
			time.Sleep(time.Duration(i) * 200 * time.Millisecond)
		}
		if fetch() == nil {
			return nil
		}
	}
	return errGaveUp
}

func AddedJitter() error {
	for i := 0; ; i++ {
		if err := fetch(); err == nil || i == 3 {
			return err
		}
		time.Sleep(time.Second<<i + rand.N(time.Second))
	}
}

func FullJitter() error {
	for i := range 5 {
		if fetch() == nil {
			return nil
		}
		time.Sleep(time.Duration(rand.Float64() * math.Pow(2, float64(i)) * float64(time.Second)))
	}
	return errGaveUp
}

func Capped() error {
	delay := 500 * time.Millisecond
	for range 10 {
		if fetch() == nil {
			return nil
		}
		time.Sleep(delay)
		delay = min(2*delay, 5*time.Second)
	}
	return errGaveUp
}

func Many() error {
	for range 300 {
		if fetch() == nil {
			return nil
		}
		time.Sleep(2 * time.Second)
	}
	return errGaveUp
}

func Table() error {
	for _, delay := range []time.Duration{time.Second, 5 * time.Second, 30 * time.Second} {
		if fetch() == nil {
			return nil
		}
		time.Sleep(delay)
	}
	return errGaveUp
}

func Goto() error {
	left := 3
retry:
	err := fetch()
	if err != nil && left > 0 {
		left--
		time.Sleep(250 * time.Millisecond)
		goto retry
	}
	return err
}

func Timer(ctx context.Context) error {
	for i := range 4 {
		if fetch() == nil {
			return nil
		}
		select {
		case <-time.After(time.Duration(i*i+1) * time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return errGaveUp
}

// ByStatus waits after a bad status, but not after an error.
func ByStatus() error {
	for range 3 {
		resp, err := http.Get(address)
		if err != nil {
			continue
		}
		resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil
		}
		time.Sleep(3 * time.Second)
	}
	return errGaveUp
}

func Advised() error {
	for range 3 {
		resp, err := http.Get(address)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
		if err != nil {
			seconds = 1
		}
		time.Sleep(time.Duration(seconds) * time.Second)
	}
	return errGaveUp
}

func Forever() error {
	for fetch() != nil {
		time.Sleep(time.Second)
	}
	return nil
}

func UntilCancelled(ctx context.Context) error {
	for fetch() != nil {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func Deadline() error {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); {
		if fetch() == nil {
			return nil
		}
		time.Sleep(7 * time.Second)
	}
	return errGaveUp
}

type Client struct{ Tries int }

func (c *Client) Configured() error {
	for range c.Tries {
		if fetch() == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errGaveUp
}

func Helper() error {
	return again.Do(4, 100*time.Millisecond, fetch)
}
