// Package nonidempotent defines an Analyzer that reports retried requests that
// may take effect twice.
//
// # Analyzer nonidempotent
//
// nonidempotent: report a POST or PATCH that is retried with no idempotency key
//
// A POST or PATCH is retried with no key, an empty one, or a new one for each
// attempt. A key is a header such as Idempotency-Key, a body field or parameter
// such as idempotency_key, ClientToken or request_id, or an If-Match or
// Content-Range header. The setting -idempotency-keys adds names.
//
// A helper that repeats whatever method it is given gets one finding, on its
// loop, if its own package sends a POST through it or if it is a RoundTripper.
// Otherwise each package that sends POSTs through it gets one finding, at the
// first such call.
//
// The suggested fix generates the key once, before the loop. No fix adds a key,
// since only you know whether the server supports one. Where it does not, stop
// repeating the request, or repeat it only after a failed dial.
//
// # Severity
//
// An error for a key that changes with each attempt, or for a URL whose path ends
// in a word for money or messages: charges, payments, orders, refunds, transfers
// or send. Otherwise a warning.
//
// # Why it hurts
//
// A timeout, a reset, an EOF or a 5xx does not say whether the server acted. If it did, the
// retry places a second order or sends a second mail. A key lets the server
// recognise the repeat, but only if all attempts carry the same one.
//
// # Faulty
//
//	func order(cart []byte) (resp *http.Response, err error) {
//		for range 3 {
//			req, _ := http.NewRequest("POST", "https://shop.example/orders", bytes.NewReader(cart))
//			if resp, err = http.DefaultClient.Do(req); err == nil {
//				break
//			}
//			time.Sleep(time.Second)
//		}
//		return resp, err
//	}
//
// # Repaired
//
//	func order(cartID string, cart []byte) (resp *http.Response, err error) {
//		for range 3 {
//			req, _ := http.NewRequest("POST", "https://shop.example/orders", bytes.NewReader(cart))
//			req.Header.Set("Idempotency-Key", cartID)
//			if resp, err = http.DefaultClient.Do(req); err == nil {
//				break
//			}
//			time.Sleep(time.Second)
//		}
//		return resp, err
//	}
//
// # Left alone
//
//   - Looking up whether the thing exists before creating it again.
//   - A retry only after a failure that the server never acted on: a failed dial,
//     a 429, another 4xx or a 501.
//   - A body field or parameter with a random value that is drawn once for all
//     attempts, whatever its name.
//   - A retry only after a status with a particular header or error code, which
//     tells the client what the server did.
//   - A shared helper that checks the method.
//   - A URL whose last constant path segment shows that it creates nothing, by
//     a word such as token, login, search or query. The setting -harmless-urls adds words.
//   - A function or call that is marked //retrylint:idempotent, with a reason.
//
// # In strict mode
//
// These POSTs, which are mostly harmless, are reported too:
//
//   - One that is repeated only on 429.
//   - One whose function deals with status 409, by which a server refuses a repeat.
//   - One that is part of an upload.
//   - One to a GraphQL or RPC endpoint, or to localhost.
package nonidempotent
