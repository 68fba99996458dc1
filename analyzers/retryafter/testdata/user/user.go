package user

import (
	"net/http"
	"time"

	"example.com/alone"
)

func reportedThere(url string) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		time.Sleep(alone.Milliseconds(resp.Header))
	}
}

func reportedHere(url string) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		time.Sleep(alone.Bare(resp.Header)) // want `for nanoseconds`
	}
}
