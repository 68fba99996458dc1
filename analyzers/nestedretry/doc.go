// Package nestedretry defines an Analyzer that reports retries of what is
// already retried.
//
// # Analyzer nestedretry
//
// nestedretry: report a retry whose operation is itself retried
//
// The operation of a retry site is retried further down for the same failure,
// in the project, by a known retry library, or inside a known SDK. The message
// multiplies the counts out, and says how to turn off an SDK's retries.
//
// # Severity
//
// A warning.
//
// # Why it hurts
//
// Attempts multiply: three layers of four attempts send 64 requests for one
// call, just when the server can least take them. The waits multiply too, far
// past the caller's patience.
//
// # Faulty
//
//	func dial(addr string) (conn net.Conn, err error) {
//		for range 5 {
//			if conn, err = net.Dial("tcp", addr); err == nil {
//				break
//			}
//			time.Sleep(time.Second)
//		}
//		return conn, err
//	}
//
//	func connect(addr string) (conn net.Conn, err error) {
//		for range 4 {
//			if conn, err = dial(addr); err == nil {
//				break
//			}
//			time.Sleep(time.Second)
//		}
//		return conn, err
//	}
//
// # Repaired
//
//	func connect(addr string) (conn net.Conn, err error) {
//		for range 5 {
//			if conn, err = net.Dial("tcp", addr); err == nil {
//				break
//			}
//			time.Sleep(time.Second)
//		}
//		return conn, err
//	}
//
// # Left alone
//
//   - An outer site that ends when the inner one gives up.
//   - An inner site that only corrects something, such as an expired token.
//   - Two sites that retry different failures, or an outer one that picks out a
//     particular error.
//   - An SDK whose own retries are turned off, or are not known to retrylint.
//
// # In strict mode
//
// These are reported too:
//
//   - An outer site with no count. It goes on until a deadline or for ever, so
//     the inner attempts set only its pace.
//   - An outer site that rests for 10 seconds or more, and not by an exponential
//     backoff. It is there for the outages that the inner one cannot bridge.
package nestedretry
