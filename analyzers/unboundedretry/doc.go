// Package unboundedretry defines an Analyzer that reports retries that never
// end.
//
// # Analyzer unboundedretry
//
// unboundedretry: report retrying that nothing ends
//
// On some failure path, no count, deadline or cancellation ends the retrying.
// The rule also covers pagination and chunked transfers, which are finite work.
// It covers a poll where a bound was meant, or where there is no wait.
//
// These are not bounds: a counter that the path skips, resets or never
// compares; a timeout that is made anew in each round; a context that can never
// be cancelled; a context that is only handed to the operation, unless it has a
// visible deadline and its error leaves the loop.
//
// A path that corrects something needs a bound too, or a rejected password
// becomes an endless round of 401, sign in, 401.
//
// # Severity
//
// An error where a bound was meant and does not hold, even if cancellation
// remains, or where the path has no wait. A bound was meant if another failure
// has one, or if the site tests a count or a timeout that never comes closer.
// Otherwise a warning.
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
//   - A count or a deadline that is compared, also with a parameter or a field.
//   - A site that checks a context, a stop channel or a stop flag, and leaves.
//   - Loops that go round after success too: daemons, consumers, reconnect
//     loops.
//   - A poll that waits between its rounds, and sets itself no limit.
//   - Going round on particular errors until the server says "expired", as a poll
//     for a device code does.
//   - Reading again after a write conflict.
//
// # In strict mode
//
// These are reported too:
//
//   - A site whose only bound is cancellation.
//   - A wait for start-up in main or init.
//   - A site that repeats only after one error of the project's own.
//   - A constant count above -max-attempts.
package unboundedretry
