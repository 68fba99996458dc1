package lookalikes

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

// A replayer keeps what it has read.
type replayer struct {
	in     io.Reader
	seen   []byte
	offset int64
}

func (r *replayer) Read(b []byte) (int, error) { return r.in.Read(b) }

func (r *replayer) Seek(offset int64, _ int) (int64, error) {
	if offset > int64(len(r.seen)) {
		return 0, errors.New("not read yet")
	}
	r.offset = offset
	return offset, nil
}

// Kind: retry
func SeeksItsOwnCopy(url string, in io.Reader) (err error) {
	body := &replayer{in: in}
	for range 3 {
		if _, err = body.Seek(0, io.SeekStart); err != nil {
			return err
		}
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type sdkError struct{ StatusCode int }

func (*sdkError) Error() string { return "refused" }

type copier interface {
	Copy(ctx context.Context, name string) (headers map[string]string, err error)
}

// Kind: retry
func ObeysAnSDKsHeaders(ctx context.Context, c copier) error {
	for range 5 {
		headers, err := c.Copy(ctx, "a")
		if refusal, ok := err.(*sdkError); !ok || refusal.StatusCode != http.StatusTooManyRequests {
			return err
		}
		seconds, _ := strconv.Atoi(headers["Retry-After"])
		time.Sleep(time.Duration(seconds) * time.Second)
	}
	return errors.New("still limited")
}

func getOK(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("bad status %d", resp.StatusCode)
	}
	_, err = io.Copy(os.Stdout, resp.Body)
	return err
}

// No status has that text.
//
// Kind: retry
func RepeatsOnlyResets(url string) (err error) {
	for range 5 {
		if err = getOK(url); err == nil || !strings.Contains(err.Error(), "connection reset") {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Finds: permanentretry
func RepeatsItsOwnText(url string) (err error) {
	for range 5 {
		if err = getOK(url); err == nil || !strings.Contains(err.Error(), "bad status") {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type badStatus struct{ resp *http.Response }

func (e *badStatus) Error() string { return fmt.Sprint("status ", e.resp.StatusCode) }

// Kind: retry
func SearchesItsOwnError(url string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get(url); err == nil && resp.StatusCode != http.StatusOK {
			err = &badStatus{resp}
		}
		if err == nil || !strings.Contains(err.Error(), "connection reset") {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// Kind: retry
func RepeatsOnlyWithoutBody(url string, body io.Reader) (err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if _, err = http.DefaultClient.Do(req); err == nil || body != nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func SeeksIfItCan(url string, body io.ReadCloser) (err error) {
	req, _ := http.NewRequest(http.MethodPut, url, body)
	for range 3 {
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		if seeker, ok := req.Body.(io.Seeker); ok {
			seeker.Seek(0, io.SeekStart)
		}
		time.Sleep(time.Second)
	}
	return err
}

func putFile(url, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	req, _ := http.NewRequest(http.MethodPut, url, f)
	_, err = http.DefaultClient.Do(req)
	return err
}

// Kind: retry
func OpensAfresh(url, name string) (err error) {
	for range 3 {
		if err = putFile(url, name); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type batch struct {
	Tag string `json:"tag"`
}

// Kind: retry
func DrawsOneTag(url string) (err error) {
	data, _ := json.Marshal(batch{Tag: rand.Text()})
	for range 3 {
		if _, err = http.Post(url, "application/json", bytes.NewReader(data)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Finds: nonidempotent
func DrawsATagEachTime(url string) (err error) {
	for range 3 {
		data, _ := json.Marshal(batch{Tag: rand.Text()})
		if _, err = http.Post(url, "application/json", bytes.NewReader(data)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Finds: permanentretry
func LeavesOnAnotherText(url string) (err error) {
	for range 5 {
		if err = getOK(url); err == nil || err.Error() == "invalid_auth" {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func WrapsEitherOfTwo(url string, a, b []byte, first bool) (err error) {
	body := io.NopCloser(bytes.NewReader(a))
	if !first {
		body = io.NopCloser(bytes.NewReader(b))
	}
	for range 3 {
		req, _ := http.NewRequest(http.MethodGet, url, body)
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
