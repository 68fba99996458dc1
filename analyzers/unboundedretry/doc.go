// Package unboundedretry defines an Analyzer that reports retries that never
// end.
//
// # Analyzer unboundedretry
//
// unboundedretry: report a retry that can go on for ever
//
// After some failure, no count, deadline or cancellation ends the retries. The
// rule also covers pagination and chunked transfers, which are finite work. It
// covers a poll only if that has a limit which does not work, or has no wait.
//
// These are not limits: a counter that is skipped, reset or never compared; a
// timeout that restarts in each iteration; a context that can never be cancelled;
// a context that is only passed to the operation, unless the code gives it a
// deadline and its error ends the loop.
//
// A retry that corrects something first needs a limit too, or a rejected password
// becomes an endless series of 401, sign in, 401.
//
// # Severity
//
// An error if there is no wait, or if the code has a limit that does not work,
// even when cancellation can still end it. Such a limit applies only to other
// failures, is a count or a timeout that is never reached, or is the deadline of
// a context that the loop uses and never checks. Otherwise a warning.
//
// # Why it hurts
//
// A failure that lasts, such as a wrong address, turns into a hang with no
// error. Callers pile up behind it, each holding a goroutine and adding load.
//
// # Faulty
//
//	func waitFor(ctx context.Context, db *sql.DB) error {
//		for db.PingContext(ctx) != nil {
//			time.Sleep(time.Second)
//		}
//		return nil
//	}
//
// # Repaired
//
//	func waitFor(ctx context.Context, db *sql.DB) error {
//		for attempt := 1; ; attempt++ {
//			err := db.PingContext(ctx)
//			if err == nil || attempt == 5 {
//				return err
//			}
//			time.Sleep(time.Second)
//		}
//	}
//
// # Left alone
//
//   - A limit on the count or the time, even if its value is a parameter or a
//     field.
//   - A loop that ends on a context, a stop channel or a stop flag.
//   - Loops that also repeat after a success: daemons, consumers, reconnect
//     loops.
//   - A poll that waits between its requests, and has no limit at all.
//   - Retrying particular errors until the server says "expired", as a poll for a
//     device code does.
//   - Reading again after a write conflict.
//
// # In strict mode
//
// These are reported too:
//
//   - A retry that only cancellation ends.
//   - A wait for start-up in main or init.
//   - A retry only after one particular error that your own code declares.
//   - A constant count above -max-attempts.
package unboundedretry
