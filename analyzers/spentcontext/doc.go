// Package spentcontext defines an Analyzer that reports retries that go on
// after their context has ended.
//
// # Analyzer spentcontext
//
// spentcontext: report attempts that go on with a context that has ended
//
// The attempts go on in one of three ways:
//
//   - The site tests for the end of its context and does not leave, as when a
//     break leaves only the select.
//   - One timeout serves all attempts, and its expiry is retried through 1s of
//     waits or more. The function or a caller in its package may set it.
//   - The error of any other context is retried for ever, or through 10s of
//     waits or more.
//
// # Severity
//
// An error in the first two cases, and a warning in the third.
//
// # Why it hurts
//
// A context that has ended stays so, and every further attempt fails at once. The
// waits only keep the caller, or a shutdown, waiting. With one timeout, a slow
// first attempt leaves no time for the retries that were meant to cure it.
//
// # Faulty
//
//	func waitFor(ctx context.Context, db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if err = db.PingContext(ctx); err == nil {
//				break
//			}
//			select {
//			case <-ctx.Done():
//				break
//			case <-time.After(rand.N(time.Second << attempt)):
//			}
//		}
//		return err
//	}
//
// # Repaired
//
//	func waitFor(ctx context.Context, db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if err = db.PingContext(ctx); err == nil {
//				break
//			}
//			select {
//			case <-ctx.Done():
//				return ctx.Err()
//			case <-time.After(rand.N(time.Second << attempt)):
//			}
//		}
//		return err
//	}
//
// # Left alone
//
//   - An operation whose context never ends, such as context.Background().
//   - A timeout that is made anew for each attempt.
//   - Waits whose length is unknown, or that jitter can make short.
//   - A site that asks code which is out of sight whether to go on.
package spentcontext
