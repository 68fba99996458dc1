// Package rate holds cases for golang.org/x/time/rate.
package rate

import (
	"context"
	"net"
	"net/http"
	"time"

	"golang.org/x/time/rate"
)

// DialPeer connects to a peer.
func DialPeer(ctx context.Context, addr string) (net.Conn, error) {
	lim := rate.NewLimiter(rate.Every(2*time.Second), 1)
	for {
		if err := lim.Wait(ctx); err != nil {
			return nil, err
		}
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
	}
}

// DialSeed connects to a seed node.
//
// want: immediateretry
func DialSeed(ctx context.Context, addr string) (conn net.Conn, err error) {
	for range 10 {
		lim := rate.NewLimiter(rate.Every(2*time.Second), 1)
		if err := lim.Wait(ctx); err != nil {
			return nil, err
		}
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// GuardSearch limits the rate of searches.
//
// want: bare429
func GuardSearch(next http.Handler) http.Handler {
	lim := rate.NewLimiter(10, 20)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !lim.Allow() {
			http.Error(w, "slow down", http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// GuardExport limits the rate of exports.
func GuardExport(next http.Handler) http.Handler {
	lim := rate.NewLimiter(1, 5)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !lim.Allow() {
			w.Header().Set("Retry-After", "1")
			http.Error(w, "slow down", http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(w, r)
	})
}
