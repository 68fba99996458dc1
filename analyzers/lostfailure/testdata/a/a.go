package a

import (
	"context"
	"database/sql"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"time"
)

func shadowed(db *sql.DB) (n int, err error) {
	for range 4 { // want `retries .* after an error, and returns a nil error when the attempts run out.*the return is at a.go`
		if err := db.QueryRow("SELECT 1").Scan(&n); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return 0, err
	}
	return n, nil
}

func onlyLogged(job func() error, most int) error {
	var last error
	for range most { // want `when the attempts run out`
		if last = job(); last == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	log.Print(last)
	return nil
}

func manyAttempts(addr string) (net.Conn, error) {
	var conn net.Conn
	for range 30 { // want `when the attempts run out`
		if c, err := net.Dial("tcp", addr); err == nil {
			conn = c
			break
		}
		time.Sleep(time.Second)
	}
	return conn, nil
}

func statusIsNoError(url string) (err error) {
	for range 3 { // want `after status 500, and returns a nil error`
		var resp *http.Response
		if resp, err = http.Get(url); err == nil {
			resp.Body.Close()
			if resp.StatusCode < 500 {
				return nil
			}
		}
		time.Sleep(time.Second)
	}
	return err
}

func cancelled(ctx context.Context, job func() error) error {
	for job() != nil {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return nil // want `when the context ends.*return the context's error`
		}
	}
	return nil
}

func triedAhead(ctx context.Context, job func() error) error {
	for err := job(); err != nil; err = job() {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return nil // want `when the context ends`
		}
	}
	return nil
}

func unsetResult(addr string) (conn net.Conn, err error) {
	for range 3 { // want `when the attempts run out`
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return conn, nil
}

func late(db *sql.DB) error {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); { // want `when time runs out`
		if db.Ping() == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return nil
}

func recursive(db *sql.DB, left int) error {
	if db.Ping() == nil || left == 0 {
		return nil // want `when the attempts run out`
	}
	time.Sleep(time.Second)
	return recursive(db, left-1)
}

type pacer struct {
	ctx         context.Context
	tries, most int
}

func (p *pacer) ongoing() bool { return p.ctx.Err() == nil && p.tries < p.most }

func (p *pacer) wait() {
	p.tries++
	time.Sleep(time.Second)
}

func paced(ctx context.Context, most int, job func() error) error {
	for p := (&pacer{ctx: ctx, most: most}); p.ongoing(); p.wait() { // want `returns a nil error`
		if job() == nil {
			return nil
		}
	}
	return nil
}

func returnsInLastRound(db *sql.DB) error {
	for n := range 10 {
		err := db.Ping()
		if err == nil {
			break
		}
		if n == 9 {
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

func returnsInLastOfSome(db *sql.DB, most int) error {
	for n := 0; n < most; n++ {
		err := db.Ping()
		if err == nil {
			break
		}
		if n == most-1 {
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

func testsCountAfterwards(db *sql.DB) error {
	n := 0
	for ; n < 10 && db.Ping() != nil; n++ {
		time.Sleep(time.Second)
	}
	if n == 10 {
		return errors.New("no database")
	}
	return nil
}

func saysSo(db *sql.DB) (bool, error) {
	for range 3 {
		if db.Ping() == nil {
			return true, nil
		}
	}
	return false, nil
}

func givesNothing(addr string) (net.Conn, error) {
	for range 3 {
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
	}
	return nil, nil
}

func givesResponse(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode < 500 {
			break
		}
	}
	return resp, err
}

func fallsBack(db *sql.DB, row []byte) error {
	for range 3 {
		if _, err := db.Exec("INSERT", row); err == nil {
			return nil
		}
	}
	return os.WriteFile("spool", row, 0o600)
}

func asksFallback(db *sql.DB, fallback func() error) error {
	for range 3 {
		if db.Ping() == nil {
			return nil
		}
	}
	return fallback()
}

func sends(db *sql.DB, failures chan<- error) error {
	for range 3 {
		err := db.Ping()
		if err == nil {
			break
		}
		failures <- err
	}
	return nil
}

type health struct{ last error }

func (h *health) stores(db *sql.DB) error {
	for range 3 {
		if h.last = db.Ping(); h.last == nil {
			break
		}
	}
	return nil
}

func joins(db *sql.DB) error {
	var all []error
	for range 12 {
		err := db.Ping()
		if err == nil {
			return nil
		}
		all = append(all, err)
	}
	return errors.Join(all...)
}

func settlesForAccepted(url string) error {
	for range 3 {
		if resp, err := http.Post(url, "", nil); err != nil || resp.StatusCode != http.StatusAccepted {
			return err
		}
	}
	return nil
}

func returnsNoError(addr string) net.Conn {
	for range 3 {
		if _, err := net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return nil
}

func daemon(ctx context.Context, db *sql.DB) error {
	for {
		if err := db.Ping(); err != nil {
			log.Print(err)
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return nil
		}
	}
}

type plan struct{ ctx context.Context }

// An option may replace the context by one that ends.
func optionalContext(job func() error, options ...func(*plan)) error {
	p := &plan{ctx: context.Background()}
	for _, set := range options {
		set(p)
	}
	for job() != nil {
		select {
		case <-p.ctx.Done():
			return nil // want `returns a nil error when the context ends`
		case <-time.After(time.Second):
		}
	}
	return nil
}

func lastingContext(job func() error, provisional bool) error {
	p := &plan{ctx: context.Background()}
	if provisional {
		p.ctx = context.TODO()
	}
	for job() != nil {
		select {
		case <-p.ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
	return nil
}

func stat(name string) error { return nil }

// The loop only cleans up, and what is returned is the first error.
func cleansUp(db *sql.DB) error {
	err := stat("upload")
	if err != nil {
		for range 3 {
			if _, undoErr := db.Exec("DELETE FROM parts"); undoErr == nil {
				break
			}
			time.Sleep(time.Second)
		}
		return err
	}
	return nil
}
