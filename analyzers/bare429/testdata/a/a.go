package a

import (
	"errors"
	"net/http"
)

func fail(w http.ResponseWriter, status int) { http.Error(w, http.StatusText(status), status) }

func advise(w http.ResponseWriter) { w.Header().Set("Retry-After", "30") }

func bare(w http.ResponseWriter) {
	http.Error(w, "slow down", http.StatusTooManyRequests) // want `^answers 429 with no Retry-After, so clients must guess when to return; set that header before writing the status$`
}

func throughHelper(w http.ResponseWriter) {
	fail(w, http.StatusTooManyRequests) // want `no Retry-After`
}

func late(w http.ResponseWriter) {
	w.WriteHeader(429) // want `sets Retry-After after writing status 429, so the header is never sent`
	w.Header().Set("Retry-After", "30")
}

func limitOnly(w http.ResponseWriter) {
	w.Header().Set("X-RateLimit-Limit", "100")
	w.WriteHeader(429) // want `no Retry-After`
}

func advised(w http.ResponseWriter) {
	advise(w)
	fail(w, http.StatusTooManyRequests)
}

func lowerCase(w http.ResponseWriter) {
	w.Header().Add("retry-after", "30")
	w.WriteHeader(429)
}

func resetHeader(w http.ResponseWriter) {
	w.Header().Set("RateLimit-Reset", "30")
	w.WriteHeader(429)
}

func copiedHeaders(w http.ResponseWriter, upstream http.Header) {
	for name := range upstream {
		w.Header().Set(name, upstream.Get(name))
	}
	w.WriteHeader(429)
}

func otherStatus(w http.ResponseWriter, upstream *http.Response) {
	if upstream.StatusCode == http.StatusTooManyRequests {
		fail(w, http.StatusBadGateway)
	}
}

func admit(slots chan struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	default:
		return errors.New("full")
	}
}

func behindError(w http.ResponseWriter, slots chan struct{}) {
	if err := admit(slots); err != nil {
		w.WriteHeader(429) // want `^answers 429 with no Retry-After`
	}
}

func advisedBehindError(w http.ResponseWriter, slots chan struct{}) {
	err := admit(slots)
	if err != nil {
		advise(w)
	}
	if err != nil {
		w.WriteHeader(429)
	}
}
