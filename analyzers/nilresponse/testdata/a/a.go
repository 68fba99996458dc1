package a

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
)

func logsStatus(url string) {
	for range 4 {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode < 500 {
			return
		}
		log.Print(resp.Status) // want `panics on the nil response when a GET request gets no answer`
	}
}

func closesTooEarly(url string) {
	for range 4 {
		resp, err := http.Get(url)
		defer resp.Body.Close() // want `nil response`
		if err == nil {
			return
		}
	}
}

func fallsThrough(url string) ([]byte, error) {
	var resp *http.Response
	for range 20 { // want `when the last attempt of a GET request gets no answer.*the use is at a.go`
		var err error
		resp, err = http.Get(url)
		if errors.Is(err, io.EOF) {
			continue
		}
		if err != nil {
			return nil, err
		}
		break
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

type Response struct{ *http.Response }

type service interface {
	List(context.Context) ([]string, *Response, error)
}

func ofSDK(ctx context.Context, s service) {
	for range 4 {
		_, resp, err := s.List(ctx)
		if err == nil || resp.StatusCode == http.StatusForbidden { // want `nil response when s.List`
			return
		}
	}
}

func ofSDKTested(ctx context.Context, s service) {
	for range 4 {
		_, resp, err := s.List(ctx)
		if err == nil || resp != nil && resp.StatusCode == http.StatusForbidden {
			return
		}
	}
}

var errRefused = errors.New("refused")

func ofSDKAfterItsError(ctx context.Context, s service) {
	for range 4 {
		_, resp, err := s.List(ctx)
		if err == nil || errors.Is(err, errRefused) && resp.StatusCode == http.StatusForbidden {
			return
		}
	}
}

func testsResponse(url string) {
	for range 4 {
		resp, err := http.Get(url)
		if resp != nil {
			resp.Body.Close()
		}
		if err == nil {
			return
		}
	}
}

func asksHook(url string, isMissing func(*http.Response, error) bool) {
	for range 4 {
		resp, err := http.Get(url)
		if !isMissing(resp, err) && resp.StatusCode < 500 {
			return
		}
	}
}

func returnsInLastRound(url string, most int) int {
	var resp *http.Response
	for n := 1; n <= most; n++ {
		var err error
		if resp, err = http.Get(url); err == nil {
			break
		}
		if n == most {
			return 0
		}
	}
	return resp.StatusCode
}

func exitsInLastRound(url string) int {
	var resp *http.Response
	for n := 1; n <= 10; n++ {
		var err error
		if resp, err = http.Get(url); err == nil {
			break
		}
		if n == 10 {
			log.Fatal(err)
		}
	}
	return resp.StatusCode
}
