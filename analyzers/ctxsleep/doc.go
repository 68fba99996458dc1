// Package ctxsleep defines an Analyzer that reports retries that sleep through
// a cancellation.
//
// # Analyzer ctxsleep
//
// ctxsleep: report a retry that sleeps without watching its context
//
// A retry waits with time.Sleep while a context is in scope: a parameter, a
// variable declared before the loop, or the context of an *http.Request
// parameter.
//
// Where the function can return an error, the suggested fix makes the sleep end
// with the context.
//
// This rule runs with -strict, or when it is named.
//
// # Severity
//
// A warning.
//
// # Why it hurts
//
// time.Sleep cannot be interrupted. The call outlives its deadline and holds up
// a shutdown by as much as the longest wait.
//
// # Faulty
//
//	func waitFor(ctx context.Context, db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if err = db.PingContext(ctx); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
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
//   - A variable that holds context.Background() or context.TODO().
//   - A context that is made for a single attempt.
//   - The call of a library or a retry helper that sleeps.
package ctxsleep
