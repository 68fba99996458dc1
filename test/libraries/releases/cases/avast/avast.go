// Package avast holds cases for github.com/avast/retry-go v3.0.0.
package avast

import (
	"database/sql"

	"github.com/avast/retry-go"
)

func init() { retry.DefaultAttempts = 2 }

// PingTwice needs no wait for its two attempts.
func PingTwice(db *sql.DB) error {
	return retry.Do(db.Ping, retry.Delay(0), retry.DelayType(retry.FixedDelay))
}
