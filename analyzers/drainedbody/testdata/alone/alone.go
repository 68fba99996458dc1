// Package alone sends twice with no retry site.
package alone

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"syscall"
)

type Client struct {
	http  *http.Client
	token string
	sign  func(*http.Request) error
}

func (c *Client) signIn() error {
	resp, err := c.http.Post("https://api.example/session", "text/plain", bytes.NewReader([]byte("hello")))
	if err == nil {
		c.token = resp.Header.Get("Token")
	}
	return err
}

func (c *Client) do(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err != nil || resp.StatusCode != http.StatusUnauthorized {
		return resp, err
	}
	if err := c.signIn(); err != nil {
		return nil, err
	}
	log.Printf("sending %v again", req)
	req.Header.Set("Authorization", c.token)
	return c.http.Do(req) // want `^tries again after status 401 with a body that the first attempt has used up; make a new body for each attempt, or reset it from GetBody$`
}

func (c *Client) relay(req *http.Request) (*http.Response, error) { return c.do(req) }

func (c *Client) put(url string, data []byte) (*http.Response, error) {
	req, _ := http.NewRequest("PUT", url, bytes.NewReader(data))
	return c.relay(req)
}

// read is only ever handed a request with no body.
func (c *Client) read(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err != nil {
		return c.http.Do(req)
	}
	return resp, nil
}

func (c *Client) get(url string) (*http.Response, error) {
	req, _ := http.NewRequest("GET", url, nil)
	return c.read(req)
}

func (c *Client) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err == nil && resp.StatusCode >= 500 {
		return http.DefaultTransport.RoundTrip(req.Clone(req.Context())) // want `after status 503`
	}
	return resp, err
}

func (c *Client) Restores(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err == nil {
		return resp, nil
	}
	if req.GetBody != nil {
		req.Body, _ = req.GetBody()
	}
	return c.http.Do(req)
}

func restore(req *http.Request) (err error) {
	req.Body, err = req.GetBody()
	return err
}

func (c *Client) RestoresInHelper(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err == nil || restore(req) != nil {
		return resp, err
	}
	return c.http.Do(req)
}

func (c *Client) RestoresOutOfSight(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err == nil || c.sign(req) != nil {
		return resp, err
	}
	return c.http.Do(req)
}

func (c *Client) OnlyWithoutBody(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err != nil && (req.Body == nil || req.Body == http.NoBody) {
		return c.http.Do(req)
	}
	return resp, err
}

func (c *Client) OnlyWithoutLength(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err != nil && req.ContentLength == 0 {
		return c.http.Do(req)
	}
	return resp, err
}

func (c *Client) OnlyReads(req *http.Request) (*http.Response, error) {
	safe := req.Method == "GET" || req.Method == "HEAD"
	resp, err := c.http.Do(req)
	if err != nil && safe {
		return c.http.Do(req)
	}
	return resp, err
}

func (c *Client) OnlyAfterDial(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return c.http.Do(req)
	}
	return resp, err
}

func (c *Client) AfterReset(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if errors.Is(err, io.EOF) {
		return c.http.Do(req) // want `after an error`
	}
	return resp, err
}

func post(host string, body io.Reader) error {
	resp, err := http.Post(host, "text/plain", body)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func fallback(data []byte) error {
	body := bytes.NewReader(data)
	if post("https://a.example", body) == nil {
		return nil
	}
	return post("https://b.example", body) // want `after an error with a body`
}

func fallbackRewound(data []byte) error {
	body := bytes.NewReader(data)
	if post("https://a.example", body) == nil {
		return nil
	}
	body.Seek(0, io.SeekStart)
	return post("https://b.example", body)
}

func fallbackRebuilt(data []byte) error {
	if post("https://a.example", bytes.NewReader(data)) == nil {
		return nil
	}
	return post("https://b.example", bytes.NewReader(data))
}

func fallbackIfEmpty(body io.Reader) error {
	err := post("https://a.example", body)
	if err != nil && body == nil {
		return post("https://b.example", body)
	}
	return err
}

func fallbackWithCopy(body io.Reader) error {
	var seen bytes.Buffer
	if post("https://a.example", io.TeeReader(body, &seen)) == nil {
		return nil
	}
	return post("https://b.example", io.MultiReader(&seen, body))
}

func oneOrOther(body io.Reader, near bool) (err error) {
	if near {
		err = post("https://a.example", body)
	}
	if !near {
		err = post("https://b.example", body)
	}
	return err
}

func failover(hosts []string, data []byte) (err error) {
	body := bytes.NewReader(data)
	for _, host := range hosts {
		if err = post(host, body); err == nil { // want `after an error`
			break
		}
	}
	return err
}

func failoverRebuilt(hosts []string, data []byte) (err error) {
	for _, host := range hosts {
		if err = post(host, bytes.NewReader(data)); err == nil {
			break
		}
	}
	return err
}

func firstThatGoes(bodies []io.Reader) (err error) {
	for _, body := range bodies {
		if err = post("https://a.example", body); err == nil {
			break
		}
	}
	return err
}

func file(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	if post("https://a.example", f) == nil {
		return nil
	}
	f.Seek(0, io.SeekStart)
	return post("https://b.example", f) // want `with a file that the first attempt has closed`
}

func (c *Client) Call(method, url string, body io.Reader) (*http.Response, error) {
	send := func() (*http.Response, error) {
		req, err := http.NewRequest(method, url, body)
		if err != nil {
			return nil, err
		}
		return c.http.Do(req)
	}
	resp, err := send()
	if err == nil && resp.StatusCode == http.StatusUnauthorized && c.signIn() == nil {
		return send() // want `after status 401`
	}
	return resp, err
}

type Store interface {
	Put(ctx context.Context, key string, r io.Reader) error
}

var ErrNoBucket = errors.New("no bucket")

func mirror(ctx context.Context, main, spare Store, r io.Reader) error {
	if err := main.Put(ctx, "key", r); err != nil {
		return spare.Put(ctx, "key", r) // want `after an error`
	}
	return nil
}

func unread(ctx context.Context, main, spare Store, r io.Reader) error {
	err := main.Put(ctx, "key", r)
	if errors.Is(err, ErrNoBucket) {
		return spare.Put(ctx, "key", r)
	}
	return err
}

type upload struct {
	body io.Reader
	open func() io.Reader
}

func (u *upload) reopen(ctx context.Context, s Store) error {
	u.body = u.open()
	return s.Put(ctx, "marker", bytes.NewReader(nil))
}

func (u *upload) reopened(ctx context.Context, s Store) error {
	err := s.Put(ctx, "key", u.body)
	if err != nil && u.reopen(ctx, s) == nil {
		return s.Put(ctx, "key", u.body)
	}
	return err
}

// Site has one finding, though its first attempt is written out.
func Site(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultClient.Do(req)
	for n := 0; err != nil && n < 3; n++ {
		resp, err = http.DefaultClient.Do(req) // want `^retries`
	}
	return resp, err
}

func safe(req *http.Request) bool { return req.Method == "GET" || req.Method == "HEAD" }

func (c *Client) WritesOnce(req *http.Request) (*http.Response, error) {
	if !safe(req) {
		return c.http.Do(req)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return c.http.Do(req)
	}
	return resp, nil
}

func (c *Client) Buffers(req *http.Request) (*http.Response, error) {
	var kept []byte
	if req.Body != nil {
		kept, _ = io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(kept))
	}
	resp, err := c.http.Do(req)
	if err != nil || resp.StatusCode != http.StatusUnauthorized {
		return resp, err
	}
	if len(kept) > 0 {
		req.Body = io.NopCloser(bytes.NewReader(kept))
	}
	return c.http.Do(req)
}
