// Package spentcontext defines an Analyzer that reports retries that go on
// after their context has ended.
//
// # Analyzer spentcontext
//
// spentcontext: report attempts that go on with a context that has ended
//
// The attempts go on in one of three ways:
//
//   - The loop checks whether its context is done and then does not stop, as when
//     a break leaves only the select.
//   - All attempts share one context.WithTimeout, set in the function or by a
//     caller in its package, and the retries go on for 1s or more after it
//     expires.
//   - With any other context, the retries go on for 10s or more after it ends, or
//     for ever.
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
//   - A new timeout for each attempt.
//   - Waits whose length is unknown, or that jitter can make short.
//   - A loop in which a function that retrylint cannot see decides whether to go
//     on.
package spentcontext
