package limiter

import "net/http"

func OnLimit(refuse http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "30")
		refuse(w, r)
	}
}
