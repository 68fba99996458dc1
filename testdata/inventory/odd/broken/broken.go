package broken

import "net/http"

var _ int = "text"

// Fetch loops and reaches a server, but is no retry.
func Fetch(urls []string) {
	for _, url := range urls {
		http.Get(url, undefined)
	}
}
