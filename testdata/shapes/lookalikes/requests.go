package lookalikes

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"time"
)

func drain(body io.ReadCloser) {
	io.Copy(io.Discard, body)
	body.Close()
}

// Finds: unboundedretry
func WaitUntilUp(url string) {
	for {
		if resp, err := http.Get(url); err == nil {
			if drain(resp.Body); resp.StatusCode == http.StatusOK {
				return
			}
		}
		time.Sleep(time.Second)
	}
}

// Finds: unboundedretry
func WaitForNetwork() {
	for {
		if _, err := net.LookupHost("example.com"); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

// Kind: retry
func WaitUntilHealthy(base string, state *struct{ Version string }) error {
	for range 10 {
		if resp, err := http.Get(base + "/healthz"); err == nil && resp.StatusCode == http.StatusOK {
			return json.NewDecoder(resp.Body).Decode(state)
		}
		time.Sleep(time.Second)
	}
	return errors.New("not up")
}

// Finds: nonidempotent
func FetchPrices(url string, query []byte) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Post(url, "application/json", bytes.NewReader(query)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// Kind: retry
func Beat(base string) (err error) {
	for range 3 {
		if _, err = http.Post(base+"/agents/heartbeat", "", nil); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func OneMoreTry(addr string) (err error) {
	for n := range 2 {
		if _, err = net.Dial("tcp", addr); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// This server is known to answer 401 now and then.
var flaky = []int{http.StatusUnauthorized, http.StatusBadGateway}

func isFlaky(resp *http.Response) bool { return slices.Contains(flaky, resp.StatusCode) }

// Kind: retry
func Report(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err != nil || !isFlaky(resp) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func refill(req *http.Request, data []byte) { req.Body = io.NopCloser(bytes.NewReader(data)) }

// Kind: retry
func Replace(url string, data []byte) (err error) {
	req, _ := http.NewRequest(http.MethodPut, url, bytes.NewReader(data))
	for range 3 {
		refill(req, data)
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Limiter struct{ refuse http.HandlerFunc }

func NewLimiter() *Limiter { return &Limiter{refuse: tooMany} }

func tooMany(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "slow down", http.StatusTooManyRequests)
}

func (l *Limiter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Retry-After", "1")
	l.refuse(w, r)
}

// Kind: retry
func KeyInNestedMap(url, id string) (err error) {
	body, _ := json.Marshal(map[string]map[string]string{"request": {"req_id": id}})
	for range 5 {
		if _, err = http.Post(url+"/orders", "application/json", bytes.NewReader(body)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
