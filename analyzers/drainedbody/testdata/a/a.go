package a

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"time"
)

func sameReader(addr string, data []byte) (resp *http.Response, err error) {
	body := bytes.NewReader(data)
	for range 3 {
		req, _ := http.NewRequest("PUT", addr, body)
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `^retries a PUT after an error with a body that the first attempt has used up; make a new body for each attempt, or reset it from GetBody$`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func cloned(addr string, data []byte) (resp *http.Response, err error) {
	req, _ := http.NewRequest("PUT", addr, bytes.NewReader(data))
	for range 3 {
		if resp, err = http.DefaultClient.Do(req.Clone(req.Context())); err == nil { // want `used up`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func closedFile(addr string, f *os.File) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("PUT", addr, f)
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `a file that the first attempt has closed`
			break
		}
		f.Seek(0, io.SeekStart)
		time.Sleep(time.Second)
	}
	return resp, err
}

func shared(req *http.Request) (resp *http.Response, err error) {
	for range 3 { // want `used up`
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func store(addr string, data []byte) (*http.Response, error) {
	req, _ := http.NewRequest("PUT", addr, bytes.NewReader(data))
	return shared(req)
}

func newReader(addr string, data []byte) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("PUT", addr, bytes.NewReader(data))
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func fromGetBody(addr string, data []byte) (resp *http.Response, err error) {
	req, _ := http.NewRequest("PUT", addr, bytes.NewReader(data))
	for range 3 {
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		req.Body, _ = req.GetBody()
		time.Sleep(time.Second)
	}
	return resp, err
}

func keptOpen(addr string, f *os.File) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("PUT", addr, io.NopCloser(f))
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		f.Seek(0, io.SeekStart)
		time.Sleep(time.Second)
	}
	return resp, err
}

func noBody(addr string) (resp *http.Response, err error) {
	req, _ := http.NewRequest("GET", addr, nil)
	for range 3 {
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
