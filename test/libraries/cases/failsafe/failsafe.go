// Package failsafe holds cases for github.com/failsafe-go/failsafe-go.
package failsafe

import (
	"database/sql"
	"net"
	"net/http"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/failsafehttp"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
)

// ResetQuota clears a tenant's usage.
//
// want: immediateretry
func ResetQuota(db *sql.DB, tenant string) error {
	policy := retrypolicy.NewWithDefaults[any]()
	return failsafe.With(policy).Run(func() error {
		_, err := db.Exec("UPDATE quotas SET used = 0 WHERE tenant = $1", tenant)
		return err
	})
}

// DialLedger connects to the ledger.
//
// want: unboundedretry
func DialLedger(addr string) (net.Conn, error) {
	policy := retrypolicy.NewBuilder[net.Conn]().
		WithMaxAttempts(0).
		WithBackoff(time.Second, 30*time.Second).
		WithJitterFactor(0.25).
		Build()
	return failsafe.With(policy).Get(func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	})
}

// DialAudit connects to the audit service.
func DialAudit(addr string) (net.Conn, error) {
	policy := retrypolicy.NewBuilder[net.Conn]().
		WithMaxRetries(-1).
		WithMaxDuration(2*time.Minute).
		WithBackoff(time.Second, 30*time.Second).
		WithJitter(300 * time.Millisecond).
		Build()
	return failsafe.With(policy).Get(func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	})
}

// GetRates requests exchange rates.
func GetRates(url string) (*http.Response, error) {
	policy := failsafehttp.NewRetryPolicyBuilder().
		WithMaxRetries(4).
		WithBackoff(500*time.Millisecond, 10*time.Second).
		WithJitterFactor(0.2).
		Build()
	c := &http.Client{Transport: failsafehttp.NewRoundTripper(nil, policy)}
	return c.Get(url)
}
