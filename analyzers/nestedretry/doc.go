// Package nestedretry defines an Analyzer that reports retries of what is
// already retried.
//
// # Analyzer nestedretry
//
// nestedretry: report a retry whose operation is itself retried
//
// A retry calls code that already retries the same failure: your own, a known
// retry library, or a known SDK. The message gives the product of the attempts,
// and says how to turn off an SDK's retries. A helper that makes the same call once
// more after a failure, written out with no loop, counts too.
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
//   - An outer retry that ends when the inner one gives up.
//   - An inner retry that only corrects something, such as an expired token.
//   - Two retries of different failures, or an outer one that retries only one
//     particular error.
//   - An SDK whose own retries are turned off, or are not known to retrylint.
//
// # In strict mode
//
// These are reported too:
//
//   - An outer retry with no count of attempts. It runs until a deadline or for
//     ever, so the inner one changes only how fast it sends.
//   - An outer retry that waits 10 seconds or more, other than by exponential
//     backoff. It is usually meant for outages that outlast the inner one.
package nestedretry
