package header

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"
)

func Swapped(w http.ResponseWriter) { // want "bare429, fix"
	// Refuse.
	w.WriteHeader(http.StatusTooManyRequests) // not 503
	// Advise.
	w.Header().Set("Retry-After", "30") // seconds
	io.WriteString(w, "slow down")
}

func AfterBody(w http.ResponseWriter, seconds int) { // want "bare429, fix"
	switch {
	case seconds > 0:
		http.Error(w, "slow down", http.StatusTooManyRequests)
		w.Header().Add("retry-after", strconv.Itoa(seconds))
	}
}

func WorkedOutBetween(w http.ResponseWriter, reset time.Time) { // want "bare429, no fix"
	w.WriteHeader(http.StatusTooManyRequests)
	seconds := int(time.Until(reset).Seconds())
	seconds++
	w.Header().Set("Retry-After", strconv.Itoa(seconds))
	io.WriteString(w, "slow down")
}

func Conditional(w http.ResponseWriter, seconds int) { // want "bare429, no fix"
	h := w.Header()
	w.WriteHeader(http.StatusTooManyRequests)
	if seconds > 0 {
		h.Set("Retry-After", strconv.Itoa(seconds))
	}
}

func BodyBetween(w http.ResponseWriter, reset time.Time) { // want "bare429, no fix"
	body := json.NewEncoder(w)
	w.WriteHeader(http.StatusTooManyRequests)
	seconds := int(time.Until(reset).Seconds())
	body.Encode(seconds)
	w.Header().Set("Retry-After", strconv.Itoa(seconds))
}

func ReturnBetween(w http.ResponseWriter, seconds *int) { // want "bare429, no fix"
	w.WriteHeader(http.StatusTooManyRequests)
	if seconds == nil {
		return
	}
	w.Header().Set("Retry-After", strconv.Itoa(*seconds))
}

func explain(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "30")
	io.WriteString(w, "slow down")
}

func InHelper(w http.ResponseWriter) { // want "bare429, no fix"
	w.WriteHeader(http.StatusTooManyRequests)
	explain(w)
}

func NeverSet(w http.ResponseWriter) { // want "bare429, no fix"
	w.WriteHeader(http.StatusTooManyRequests)
}

func HeaderBetween(w http.ResponseWriter, wait time.Duration) { // want "bare429, fix"
	w.WriteHeader(http.StatusTooManyRequests)
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
}
