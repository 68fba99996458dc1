package severity

import (
	"errors"
	"log"
	"net/http"
	"time"
)

func unread(url string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests { // want `^warning: `
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, errors.New("no good answer")
}

func dropped(url string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		log.Println(resp.Header.Get("Retry-After")) // want `^error: `
		time.Sleep(time.Second)
	}
	return nil, errors.New("no good answer")
}
