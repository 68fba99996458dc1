package faults

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

// Finds: drainedbody
func CopiesTooLate(url string, body io.Reader, debug bool) (err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if debug {
			data, _ := io.ReadAll(req.Body)
			req.Body = io.NopCloser(bytes.NewReader(data))
		}
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func CopiesOnce(url string, body io.Reader) (err error) {
	var data []byte
	for range 3 {
		if data == nil {
			data, _ = io.ReadAll(body)
		}
		req, _ := http.NewRequest(http.MethodPut, url, bytes.NewReader(data))
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func CopiesAfresh(url string, open func() io.Reader) (err error) {
	for range 3 {
		data, _ := io.ReadAll(open())
		req, _ := http.NewRequest(http.MethodPut, url, bytes.NewReader(data))
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type errorCode int

func (errorCode) Error() string { return "broker error" }

const noLeader errorCode = 5

func leaderOf(ctx context.Context, name string) (string, error) {
	hosts, err := net.DefaultResolver.LookupHost(ctx, name)
	if err != nil {
		return "", err
	}
	if len(hosts) == 0 {
		return "", noLeader
	}
	return hosts[0], nil
}

// Finds: immediateretry
func FindsTheLeader(ctx context.Context, name string, retries int) (string, error) {
	leader, err := leaderOf(ctx, name)
	if err != nil && retries > 0 {
		return FindsTheLeader(ctx, name, retries-1)
	}
	return leader, err
}

// Finds: nonidempotent
func SendsEither(url, method string, data []byte) (err error) {
	var req *http.Request
	if method != "" {
		req, _ = http.NewRequest(method, url, nil)
	} else {
		req, _ = http.NewRequest(http.MethodPost, url, nil)
	}
	for range 3 {
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type metadata struct{ codes []int }

func (m metadata) Error() error {
	for _, code := range m.codes {
		if code != 0 {
			return errorCode(code)
		}
	}
	return nil
}

type broker interface {
	Describe(ctx context.Context) (metadata, error)
}

func refresh(ctx context.Context, b broker) error {
	m, err := b.Describe(ctx)
	if err == nil {
		err = m.Error()
	}
	return err
}

// Finds: unboundedretry
func RefreshesForEver(b broker) {
	for refresh(context.Background(), b) != nil {
		time.Sleep(time.Second)
	}
}

type gauges struct{ values map[string]int }

func (g *gauges) set(name string) { g.values[name]++ }

// Finds: nonidempotent
func ReportsWhatItHas(url string, names []string) {
	g := &gauges{values: map[string]int{}}
	for _, name := range names {
		for attempt := 0; attempt < 3 && len(g.values) > 0; attempt++ {
			if _, err := http.Post(url, "text/plain", bytes.NewReader([]byte(name))); err == nil {
				break
			}
			time.Sleep(time.Second)
		}
		g.set(name)
	}
}
