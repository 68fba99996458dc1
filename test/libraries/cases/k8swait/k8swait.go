//lint:file-ignore SA1019 The deprecated polls are still in wide use.

// Package k8swait holds cases for k8s.io/apimachinery/pkg/util/wait.
package k8swait

import (
	"context"
	"database/sql"
	"log"
	"net"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// DialAgent connects to a node's agent.
//
// want: nojitter
func DialAgent(addr string) (conn net.Conn, err error) {
	b := wait.Backoff{Duration: 500 * time.Millisecond, Factor: 2, Steps: 6}
	err = wait.ExponentialBackoff(b, func() (bool, error) {
		c, err := net.Dial("tcp", addr)
		if err != nil {
			return false, nil
		}
		conn = c
		return true, nil
	})
	return conn, err
}

// SaveHeartbeat records that a node is alive.
func SaveHeartbeat(ctx context.Context, db *sql.DB, node string) error {
	b := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 3, Jitter: 0.2, Steps: 5}
	return wait.ExponentialBackoffWithContext(ctx, b, func(ctx context.Context) (bool, error) {
		_, err := db.ExecContext(ctx, "UPDATE nodes SET seen = now() WHERE name = $1", node)
		return err == nil, nil
	})
}

// CordonNode marks a node as closed to new work.
//
// want: unboundedretry
func CordonNode(db *sql.DB, node string) error {
	return wait.PollImmediate(2*time.Second, 0, func() (bool, error) {
		if _, err := db.Exec("UPDATE nodes SET cordoned = true WHERE name = $1", node); err != nil {
			log.Printf("cordon %s: %v", node, err)
			return false, nil
		}
		return true, nil
	})
}

// DrainNode marks a node's work as movable.
func DrainNode(db *sql.DB, node string) error {
	return wait.PollUntilContextTimeout(context.Background(), 2*time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		if _, err := db.ExecContext(ctx, "UPDATE nodes SET draining = true WHERE name = $1", node); err != nil {
			log.Printf("drain %s: %v", node, err)
			return false, nil
		}
		return true, nil
	})
}

// AwaitJob returns when a job has finished.
func AwaitJob(db *sql.DB, id string) error {
	return wait.PollImmediateInfinite(5*time.Second, func() (bool, error) {
		var done bool
		if err := db.QueryRow("SELECT done FROM jobs WHERE id = $1", id).Scan(&done); err != nil {
			return false, err
		}
		return done, nil
	})
}

// DialScheduler connects to the scheduler.
func DialScheduler(addr string) (conn net.Conn, err error) {
	d := 200 * time.Millisecond
	for range 6 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep(wait.Jitter(d, 0))
		d *= 2
	}
	return nil, err
}
