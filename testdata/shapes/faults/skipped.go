package faults

import (
	"net/http"
	"strings"
	"time"
)

// Steps has an operation that nothing in sight sets.
type Steps struct{ Again func() error }

// Finds: unboundedretry
func OnlyAHook(s Steps) {
	for s.Again != nil && s.Again() != nil {
		time.Sleep(time.Second)
	}
}

// Finds: drainedbody
func firstSendAheadOfLoop(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultClient.Do(req)
	for n := 0; n < 3 && err != nil; n++ {
		time.Sleep(time.Second)
		resp, err = http.DefaultClient.Do(req)
	}
	return resp, err
}

func MayHaveABody(url, text string) (*http.Response, error) {
	var req *http.Request
	if text == "" {
		req, _ = http.NewRequest(http.MethodDelete, url, nil)
	} else {
		req, _ = http.NewRequest(http.MethodPut, url, strings.NewReader(text))
	}
	return firstSendAheadOfLoop(req)
}

// A Dumper may rewind a request, but is not always asked.
type Dumper interface{ Dump(*http.Request) string }

// Finds: drainedbody
func RewoundOnlyWhenDumped(url string, d Dumper, debug bool) (resp *http.Response, err error) {
	req, _ := http.NewRequest(http.MethodPut, url, strings.NewReader("text"))
	for range 3 {
		if debug {
			println(d.Dump(req))
		}
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// Kind: retry
func AlwaysDumped(url string, d Dumper) (resp *http.Response, err error) {
	req, _ := http.NewRequest(http.MethodPut, url, strings.NewReader("text"))
	for range 3 {
		println(d.Dump(req))
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
