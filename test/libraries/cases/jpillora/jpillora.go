// Package jpillora holds cases for github.com/jpillora/backoff.
package jpillora

import (
	"database/sql"
	"io"
	"log"
	"net"
	"time"

	"github.com/jpillora/backoff"
)

// DialTunnel connects to the tunnel server.
//
// want: nojitter
func DialTunnel(addr string) (conn net.Conn, err error) {
	b := &backoff.Backoff{Max: time.Minute}
	for range 10 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep(b.Duration())
	}
	return nil, err
}

// DialGateway connects to the gateway.
func DialGateway(addr string) (net.Conn, error) {
	b := &backoff.Backoff{Min: 200 * time.Millisecond, Max: time.Minute, Jitter: true}
	for {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			return conn, nil
		}
		if b.Attempt() >= 8 {
			return nil, err
		}
		time.Sleep(b.Duration())
	}
}

// SaveCursor stores a consumer's position.
//
// want: backoffmath
func SaveCursor(db *sql.DB, name string, pos int64) (err error) {
	for range 8 {
		b := &backoff.Backoff{Min: 100 * time.Millisecond, Max: 20 * time.Second, Factor: 2, Jitter: true}
		if _, err = db.Exec("UPDATE cursors SET pos = $1 WHERE name = $2", pos, name); err == nil {
			return nil
		}
		time.Sleep(b.Duration())
	}
	return err
}

// A Cursors keeps its policy in a field.
type Cursors struct {
	db    *sql.DB
	pause *backoff.Backoff
}

// Open sets the store up.
func (c *Cursors) Open(db *sql.DB) {
	c.db, c.pause = db, &backoff.Backoff{Min: time.Second, Max: time.Minute}
}

// Clear forgets all positions.
//
// want: nojitter
func (c *Cursors) Clear() (err error) {
	defer c.pause.Reset()
	for range 8 {
		if _, err = c.db.Exec("DELETE FROM cursors"); err == nil {
			return nil
		}
		time.Sleep(c.pause.Duration())
	}
	return err
}

// FollowFeed copies a feed to w for the life of the process.
func FollowFeed(addr string, w io.Writer) {
	b := &backoff.Backoff{Min: time.Second, Max: time.Minute, Jitter: true}
	for {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			time.Sleep(b.Duration())
			continue
		}
		b.Reset()
		n, err := io.Copy(w, conn)
		conn.Close()
		log.Printf("feed ended after %d bytes: %v", n, err)
		time.Sleep(b.Duration())
	}
}
