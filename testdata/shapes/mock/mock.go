// Package mock stands in for a server in tests.
package mock

import "net/http"

func Refuse(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }
