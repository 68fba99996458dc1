package tolerated

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"example.org/patience"
)

// Strict: permanentretry retryafter
// Kind: retry
func AwaitReport(url string) error {
	return patience.Try(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if resp.StatusCode != http.StatusOK {
			return errors.New(resp.Status)
		}
		var report struct{ Done bool }
		if err := json.NewDecoder(resp.Body).Decode(&report); err != nil {
			return err
		}
		if !report.Done {
			return errors.New("still running")
		}
		return nil
	})
}

// An empty answer is no "not yet".
//
// Finds: permanentretry retryafter
func FetchName(url string) (name string, err error) {
	err = patience.Try(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if resp.StatusCode != http.StatusOK {
			return errors.New(resp.Status)
		}
		if err := json.NewDecoder(resp.Body).Decode(&name); err != nil {
			return err
		}
		if name == "" {
			return errors.New("no name")
		}
		return nil
	})
	return name, err
}

// Finds: nojitter
func AwaitPage(url string) (resp *http.Response, err error) {
	for attempt := range 5 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode != http.StatusNotFound {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

// Kind: retry
func putBriskly(ctx context.Context, s Store) (err error) {
	for range 3 {
		if err = s.Put(ctx, "key"); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// Strict: nestedretry
// Kind: retry
func PutInTiers(ctx context.Context, s Store) (err error) {
	for range 3 {
		if err = putBriskly(ctx, s); err == nil {
			break
		}
		time.Sleep(time.Minute)
	}
	return err
}

// Strict: bare429
func Enqueue(w http.ResponseWriter, jobs chan<- string) {
	select {
	case jobs <- "job":
	default:
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

type Cluster interface {
	ListNodes(ctx context.Context) ([]string, error)
}

// Finds: unboundedretry
func AwaitCluster(c Cluster) {
	for {
		if _, err := c.ListNodes(context.Background()); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

// Finds: unboundedretry
func Nodes(c Cluster) []string {
	for {
		if nodes, err := c.ListNodes(context.Background()); err == nil {
			return nodes
		}
		time.Sleep(time.Second)
	}
}
