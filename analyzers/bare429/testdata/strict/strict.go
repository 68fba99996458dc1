package strict

import (
	"net/http"
)

func resetHeader(w http.ResponseWriter) {
	w.Header().Set("RateLimit-Reset", "30")
	w.WriteHeader(429) // want `answers 429 with RateLimit-Reset but no Retry-After`
}

func both(w http.ResponseWriter) {
	w.Header().Set("RateLimit-Reset", "30")
	w.Header().Set("Retry-After", "30")
	w.WriteHeader(429)
}
