package lookalikes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

func status(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(resp.Body)
		return fmt.Errorf("status %d: %s", resp.StatusCode, body)
	}
	_, err = io.ReadAll(resp.Body)
	return err
}

// Kind: retry
func SiftByText(url string) (err error) {
	for range 3 {
		if err = status(url); err == nil || strings.Contains(err.Error(), "status 4") {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func OnlyIfNotApplied(url string, order []byte) error {
	for range 3 {
		resp, err := http.Post(url, "application/json", bytes.NewReader(order))
		if err != nil || resp.StatusCode != http.StatusInternalServerError || resp.Header.Get("X-Applied") != "no" {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.New("not applied")
}

// Kind: retry
func TrimmedSearch(base string, query []byte) (err error) {
	url := strings.TrimRight(base, "/") + "/search"
	for range 3 {
		if _, err = http.Post(url, "application/json", bytes.NewReader(query)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Kind: retry
func SearchWithoutItsSuffix(base string, query []byte) (err error) {
	for range 3 {
		if _, err = http.Post(base+strings.TrimSuffix("/search.json", ".json"), "application/json", bytes.NewReader(query)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// explain knows every status of its API, and so singles out none.
func explain(resp *http.Response) error {
	switch resp.StatusCode {
	case 200, 201, 202, 204:
		return nil
	case 400, 401, 403, 404, 405, 406, 408, 409, 410, 411, 412, 413, 415, 423, 428, 429, 500, 503, 504:
		body, _ := io.ReadAll(resp.Body)
		return errors.New(string(body))
	}
	return errors.New("undocumented status")
}

// Kind: retry
func WhileLocked(url string) error {
	for range 5 {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if err := explain(resp); err == nil || !strings.Contains(err.Error(), "is locked") {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.New("still locked")
}

// Kind: retry
func OnlyWhenTold(url string) (err error) {
	for range 3 {
		if err = status(url); err == nil || strings.Index(err.Error(), "try again") == -1 {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Session interface {
	Note()
	Expire()
}

// Kind: retry
func ExpireOnRefusal(s Session, url string) (resp *http.Response, err error) {
	s.Note()
	for range 3 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode != http.StatusUnauthorized {
			break
		}
		s.Expire()
	}
	return resp, err
}

type (
	fatalError   string
	userError    string
	passingError string
)

func (e fatalError) Error() string   { return string(e) }
func (e userError) Error() string    { return string(e) }
func (e passingError) Error() string { return string(e) }

func register(url string, isService bool) ([]byte, error) {
	resp, err := http.Get(url)
	switch {
	case err != nil:
		return nil, passingError("no answer")
	case resp.StatusCode == http.StatusOK:
		return io.ReadAll(resp.Body)
	case isService:
		return nil, fatalError("refused")
	}
	return nil, userError("sign in again")
}

// Kind: retry
func ConstantsToldByType(url string, isService bool) ([]byte, error) {
	for range 5 {
		var passing passingError
		if body, err := register(url, isService); !errors.As(err, &passing) {
			return body, err
		}
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}
