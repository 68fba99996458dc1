// Package immediateretry defines an Analyzer that reports retries with no wait.
//
// # Analyzer immediateretry
//
// immediateretry: report a failed attempt that is repeated with no wait
//
// Some path leads from a failed remote call to the next attempt without
// waiting: there is no wait at all, or a continue jumps over it.
//
// These are not waits: a duration under 100µs, such as time.Sleep(5); a select
// that can take its default; a Done case that goes round; a rate limiter that
// is made anew in each round.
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
//   - A path that changes something first, such as refreshing a token after a
//     401.
//   - Two attempts at most.
//   - A failure that goes round only if a function which callers set says so:
//     that function may wait.
//   - A wait that is skipped only before the first attempt, after the first
//     failure or after the last.
//   - A wait that is off only when a setting says so.
//   - Going round after the operation's own timeout, which includes the false of
//     a call that is given a timeout and returns only a bool.
//   - Local operations: files, locks, Accept, a Unix socket.
//   - A read from a Kafka consumer that fetches in the background, as those of
//     kafka-go and franz-go do.
//   - A round that turns to another item, offset, port or server.
//   - A zero wait that retryafter or backoffmath explains.
//
// # In strict mode
//
// A site that repeats at once only after one error of the project's own is
// reported too. Such an error is seldom an outage.
package immediateretry
