// Package drainedbody defines an Analyzer that reports retries that send a
// request body again after it has been read.
//
// # Analyzer drainedbody
//
// drainedbody: report a request body that is sent again after it was used up
//
// A body, or a request that has one, is made before the first attempt and sent
// again without being rebuilt or rewound. Assigning from GetBody, Seek, Reset
// and a new reader all rewind it.
//
// These do not: the GetBody that http.NewRequest sets up, Request.Clone, and Seek
// on a file that the first attempt has closed. In a RoundTripper, the request is
// assumed to have a body unless the code checks that it has none.
//
// It takes no loop: a function that sends the body once more after a failure, as
// after a new sign-in or to a fallback host, is reported at that second send.
//
// # Severity
//
// An error, or a warning where the operation is only assumed to reach a server.
//
// # Why it hurts
//
// The first attempt reads the body to its end. The second then sends an empty
// body, which the server may accept and store, or fails with an error about the
// length that hides the real one. Tests miss it, because net/http sometimes
// recovers on a kept-alive HTTP/1 connection.
//
// # Faulty
//
//	func store(url string, data []byte) (resp *http.Response, err error) {
//		body := bytes.NewReader(data)
//		for range 3 {
//			req, _ := http.NewRequest("PUT", url, body)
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
//	func store(url string, data []byte) (resp *http.Response, err error) {
//		for range 3 {
//			req, _ := http.NewRequest("PUT", url, bytes.NewReader(data))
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
//   - A request with no body.
//   - A retry only after a failed dial, which reads nothing. A file as the body
//     is still reported, because a failed dial closes it.
//   - A file that is wrapped in io.NopCloser and rewound with Seek.
//   - A retrying client that rewinds the body itself.
package drainedbody
