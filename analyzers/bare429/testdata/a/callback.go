package a

import (
	"net/http"

	"example.com/limiter"
)

func routes(mux *http.ServeMux) {
	mux.Handle("/named", limiter.OnLimit(calledByLimiter))
	mux.Handle("/literal", limiter.OnLimit(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(429) }))
	mux.HandleFunc("/closed", calledByMux)
}

func calledByLimiter(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(429) }

func calledByMux(w http.ResponseWriter, _ *http.Request) {
	w.WriteHeader(429) // want `no Retry-After`
}
