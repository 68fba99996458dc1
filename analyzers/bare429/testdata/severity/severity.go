package severity

import (
	"net/http"
)

func missing(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusTooManyRequests) // want `^warning: `
}

func late(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusTooManyRequests) // want `^error: `
	w.Header().Set("Retry-After", "30")
}
