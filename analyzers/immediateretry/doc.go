// Package immediateretry defines an Analyzer that reports retries with no wait.
//
// # Analyzer immediateretry
//
// immediateretry: report a failed attempt that is repeated with no wait
//
// After some failure of a remote call, the next attempt follows at once: there is
// no wait at all, or a continue jumps over it.
//
// These are not waits: a duration under 100µs, such as time.Sleep(5); a select
// with a default case; a ctx.Done() case that retries instead of leaving; a rate
// limiter that is created inside the loop.
//
// # Severity
//
// An error.
//
// # Why it hurts
//
// A refused connection fails in microseconds, so all the attempts are spent
// before the server has had time to recover. Meanwhile every client multiplies
// the load on it.
//
// # Faulty
//
//	func connect(addr string) (conn net.Conn, err error) {
//		for range 5 {
//			if conn, err = net.Dial("tcp", addr); err == nil {
//				break
//			}
//		}
//		return conn, err
//	}
//
// # Repaired
//
//	func connect(addr string) (conn net.Conn, err error) {
//		for attempt := range 5 {
//			if conn, err = net.Dial("tcp", addr); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		return conn, err
//	}
//
// # Left alone
//
//   - A retry that changes something first, such as refreshing a token after a
//     401.
//   - Two attempts at most.
//   - A failure that is retried only if a callback from the caller says so, since
//     the callback may wait.
//   - A wait that is skipped only before the first attempt, after the first
//     failure or after the last.
//   - A wait that only a setting can switch off.
//   - A retry after the operation has timed out, since that took time already.
//     This includes a call such as token.WaitTimeout(d) that returns false.
//   - A retry only when the error of an HTTP request has a text that no network
//     error has.
//   - Local operations: files, locks, Accept, a Unix socket.
//   - A read from a Kafka consumer that fetches in the background, as those of
//     kafka-go and franz-go do.
//   - An iteration that moves on to another item, offset, port or server.
//   - A zero wait that retryafter or backoffmath already reports.
//
// # In strict mode
//
// An immediate retry is reported even if it happens only after one particular
// error that your own code declares. Such an error is seldom an outage.
package immediateretry
