package server

import "net/http"

func Refuse(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusTooManyRequests)
	w.Header().Set("Retry-After", "30")
}
