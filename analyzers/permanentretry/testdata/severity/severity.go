package severity

import (
	"errors"
	"net/http"
	"time"
)

func counted(url string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode == http.StatusOK { // want `^warning: `
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, errors.New("no good answer")
}

func uncounted(url string) (*http.Response, error) {
	for {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode == http.StatusOK { // want `^error: `
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
}
