// Package silentretry defines an Analyzer that reports retries that leave no
// trace.
//
// # Analyzer silentretry
//
// silentretry: report a retry whose failures are never logged or counted
//
// Some failure is retried without reaching any log, metric, span or callback.
// Logging only after the last attempt is not enough.
//
// This rule runs with -strict, or when it is named.
//
// # Severity
//
// A warning.
//
// # Why it hurts
//
// Retries hide failures until they no longer can. A server that fails two calls
// in three only looks slow, and nobody learns why before it fails them all.
//
// # Faulty
//
//	func waitFor(db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if err = db.Ping(); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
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
//			wait := rand.N(time.Second << attempt)
//			slog.Warn("no database yet", "attempt", attempt+1, "wait", wait, "err", err)
//			time.Sleep(wait)
//		}
//		return err
//	}
//
// # Left alone
//
//   - Polls, daemons and other loops that also repeat after a success.
//   - A retry that only corrects something, such as an expired token.
package silentretry
