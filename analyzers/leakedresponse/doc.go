// Package leakedresponse defines an Analyzer that reports retries that leave
// failed responses open.
//
// # Analyzer leakedresponse
//
// leakedresponse: report a failed response that is still open at the next attempt
//
// A request is retried because of its status, and the body of the failed response
// is not closed first. A Close that is deferred in the loop runs only when the
// function returns. The same goes for a request that is sent a second time within
// one iteration, as after a new sign-in.
//
// # Severity
//
// A warning.
//
// # Why it hurts
//
// A body that is neither closed nor read to its end holds its connection, so each
// attempt dials another. In an outage a client can run out of sockets, or block
// on its own limit of connections.
//
// # Faulty
//
//	func get(url string) (*http.Response, error) {
//		for attempt := 0; ; attempt++ {
//			resp, err := http.Get(url)
//			if err != nil || resp.StatusCode != http.StatusBadGateway || attempt == 4 {
//				return resp, err
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//	}
//
// # Repaired
//
//	func get(url string) (*http.Response, error) {
//		for attempt := 0; ; attempt++ {
//			resp, err := http.Get(url)
//			if err != nil || resp.StatusCode != http.StatusBadGateway || attempt == 4 {
//				return resp, err
//			}
//			resp.Body.Close()
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//	}
//
// # Left alone
//
//   - A response that is passed to a goroutine, or to code that retrylint cannot
//     see.
//   - An attempt whose own context is cancelled before the next.
//   - A retry around another retry that leaks. The inner one is reported.
//   - The response of an SDK, and the response to a HEAD request.
package leakedresponse
