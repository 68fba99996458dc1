// Package constantbackoff defines an Analyzer that reports retries whose wait
// never grows.
//
// # Analyzer constantbackoff
//
// constantbackoff: report a retry whose wait never grows
//
// A retry waits equally long before each attempt, and does not take its wait from
// the server, as from Retry-After.
//
// This rule runs with -strict, or when it is named.
//
// # Severity
//
// A warning.
//
// # Why it hurts
//
// The load on a failing server stays the same however long it fails. A short wait
// keeps the server from recovering, and a long one makes every small hiccup slow.
//
// # Faulty
//
//	func waitFor(db *sql.DB) (err error) {
//		for range 5 {
//			if err = db.Ping(); err == nil {
//				break
//			}
//			time.Sleep(time.Second)
//		}
//		return err
//	}
//
// # Repaired
//
//	func waitFor(db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if err = db.Ping(); err == nil {
//				break
//			}
//			time.Sleep(rand.N(min(time.Second<<attempt, 10*time.Second)))
//		}
//		return err
//	}
//
// # Left alone
//
//   - Polls, daemons and other loops that also repeat after a success.
//   - Two attempts at most, since a single wait cannot grow.
//   - A delay that was meant to grow and does not, which backoffmath reports.
package constantbackoff
