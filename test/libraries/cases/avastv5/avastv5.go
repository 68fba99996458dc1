// Package avastv5 holds cases for github.com/avast/retry-go/v5.
package avastv5

import (
	"context"
	"database/sql"
	"net"
	"time"

	"github.com/avast/retry-go/v5"
)

// ExpireTokens removes old tokens.
//
// want: nojitter
func ExpireTokens(ctx context.Context, db *sql.DB) error {
	r := retry.New(retry.Attempts(5), retry.Delay(time.Second), retry.MaxJitter(0), retry.Context(ctx))
	return r.Do(func() error {
		_, err := db.ExecContext(ctx, "DELETE FROM tokens WHERE expires < now()")
		return err
	})
}

// DialSyslog connects to the log server.
func DialSyslog(addr string) (net.Conn, error) {
	return retry.NewWithData[net.Conn](
		retry.Delay(200*time.Millisecond),
		retry.MaxDelay(10*time.Second),
		retry.DelayType(retry.FullJitterBackoffDelay),
	).Do(func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	})
}
