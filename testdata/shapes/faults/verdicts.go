package faults

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// rootCause follows a chain of errors until it stands still.
//
// Kind: other
func rootCause(err error) error {
	for {
		before := err
		if wrapper, ok := err.(interface{ Cause() error }); ok {
			err = wrapper.Cause()
		}
		if reflect.DeepEqual(err, before) {
			return err
		}
	}
}

// Finds: immediateretry
func AfterUnwrapping(addr string) (err error) {
	for range 4 {
		if _, err = net.Dial("tcp", addr); err == nil || rootCause(err) == io.EOF {
			break
		}
	}
	return err
}

type turnstile struct{ tokens chan struct{} }

// Kind: retry
func (t *turnstile) pass(work func() error) (err error) {
	for range 4 {
		<-t.tokens
		if err = work(); err == nil {
			break
		}
	}
	return err
}

// A token on a channel is no new piece of work.
//
// Finds: nonidempotent
func BehindATurnstile(t *turnstile, url string) error {
	return t.pass(func() error {
		_, err := http.Post(url+"/tickets", "text/plain", strings.NewReader("one"))
		return err
	})
}

func isGood(status int) bool { return strings.HasPrefix(strconv.Itoa(status), "2") }

// Finds: permanentretry
func ByTheFirstDigit(url string) ([]byte, error) {
	for range 4 {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(resp.Body)
		if resp.Body.Close(); isGood(resp.StatusCode) {
			return body, err
		}
		time.Sleep(time.Second)
	}
	return nil, errors.New("no good answer")
}

type refusal struct{ status int }

func (r *refusal) Error() string { return strconv.Itoa(r.status) }

func bodyAt(url string) ([]byte, int, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, 0, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 300 {
		return nil, resp.StatusCode, &refusal{resp.StatusCode}
	}
	body, err := io.ReadAll(resp.Body)
	return body, resp.StatusCode, err
}

// It picks out statuses itself, so the ones that it lets through are its own choice.
//
// Finds: permanentretry retryafter
func AllButOneStatus(url string) (body []byte, err error) {
	for range 4 {
		var status int
		if body, status, err = bodyAt(url); err == nil || status == http.StatusGone {
			break
		}
		time.Sleep(time.Second)
	}
	return body, err
}

// The text of the error changes only the wait.
//
// Finds: permanentretry
func WhateverItSays(url string) (body []byte, err error) {
	for range 4 {
		if body, _, err = bodyAt(url); err == nil {
			break
		}
		if strings.Contains(err.Error(), "busy") {
			time.Sleep(time.Second)
		}
		time.Sleep(time.Second)
	}
	return body, err
}

type courier struct {
	route   string
	lastURL string
}

func trackingID() string {
	var id [8]byte
	rand.Read(id[:])
	return fmt.Sprintf("%x-%x", id[:4], id[4:])
}

// A new id corrects nothing, and neither does what follows every failure.
//
// Finds: permanentretry
func (c *courier) WithANewID() ([]byte, error) {
	for range 4 {
		url := c.route + "?id=" + trackingID()
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(resp.Body)
		if resp.Body.Close(); resp.StatusCode != http.StatusBadRequest && resp.StatusCode != http.StatusInternalServerError {
			return body, err
		}
		c.lastURL = url
		time.Sleep(time.Second)
	}
	return nil, errors.New("no good answer")
}

// Finds: unboundedretry
func WatchesTheWrongContext(ctx context.Context, addr string) error {
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		if _, err := net.Dial("tcp", addr); err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return limited.Err()
		case <-time.After(time.Second):
		}
	}
}

// No caller gives the request a context, so nothing can cancel it.
//
// Finds: unboundedretry
func resend(req *http.Request) (*http.Response, error) {
	for {
		resp, err := http.DefaultClient.Do(req)
		if err == nil {
			return resp, nil
		}
		select {
		case <-req.Context().Done():
			return nil, err
		case <-time.After(time.Second):
		}
	}
}

func SendsWithNoContext(url string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	return resend(req)
}

// tally reports success even if the reader below cannot go back.
type tally struct{ source io.Reader }

func (t *tally) Read(p []byte) (int, error) { return t.source.Read(p) }

func (t *tally) Seek(offset int64, whence int) (int64, error) {
	if seeker, ok := t.source.(io.Seeker); ok {
		return seeker.Seek(offset, whence)
	}
	return 0, nil
}

// Finds: drainedbody
func SeeksInVain(url string, source io.Reader) (err error) {
	body := &tally{source}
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
