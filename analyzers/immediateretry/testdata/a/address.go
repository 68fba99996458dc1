package a

import (
	"fmt"
	"math/rand"
	"net"
	"net/http"
	"strings"
	"time"
)

func randomPort(host string) (conn net.Conn, err error) {
	for range 5 {
		if conn, err = net.Dial("tcp", fmt.Sprintf("%s:%d", host, 1024+rand.Intn(60000))); err == nil {
			break
		}
	}
	return conn, err
}

func randomTimeout(addr string) (conn net.Conn, err error) {
	for range 5 { // want `retries net.DialTimeout after an error with no wait`
		if conn, err = net.DialTimeout("tcp", addr, time.Duration(rand.Intn(9))*time.Second); err == nil {
			break
		}
	}
	return conn, err
}

func randomQuery(addr string) (resp *http.Response, err error) {
	for range 5 { // want `retries GET /feed after an error with no wait`
		if resp, err = http.Get(fmt.Sprintf("%s/feed?fresh=%d", addr, rand.Int())); err == nil {
			break
		}
	}
	return resp, err
}

type endpoint struct{ base, status string }

func (e *endpoint) shortensItsAddress() (*http.Response, error) {
	for {
		resp, err := http.Get(e.base + "/feed")
		if err == nil || !strings.HasSuffix(e.base, "/v2") {
			return resp, err
		}
		e.base = strings.TrimSuffix(e.base, "/v2")
	}
}

func (e *endpoint) rewritesAnotherField() (resp *http.Response, err error) {
	for range 5 { // want `retries GET /feed after an error with no wait`
		if resp, err = http.Get(e.base + "/feed"); err == nil {
			break
		}
		e.status = e.base + " is down; " + e.status
	}
	return resp, err
}
