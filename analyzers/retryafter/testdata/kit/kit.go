package kit

import (
	"net/http"
	"strconv"
	"time"
)

func Transient(status int) bool { return status == http.StatusTooManyRequests || status >= 500 }

func Good(status int) bool { return status < 400 }

func Advice(resp *http.Response) time.Duration {
	value := resp.Header.Get("Retry-After")
	if seconds, err := strconv.Atoi(value); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return time.Second
}
