// Package retryafter defines an Analyzer that reports retries that disregard
// Retry-After.
//
// # Analyzer retryafter
//
// retryafter: report a retry after a rate limit that ignores or misreads Retry-After
//
// A request is retried after a rate limit, and the wait comes neither from
// Retry-After, nor from a rate-limit reset header, nor from a delay in the
// response body. This applies if the loop or a helper names 429 or 503, or if a
// broad test in the loop itself, such as != 200, matches 429.
//
// A header that is read wrongly is reported too:
//
//   - It is read and then dropped, or only logged.
//   - Its seconds are used as nanoseconds or milliseconds.
//   - It is given to time.ParseDuration with no unit.
//   - The parse error is ignored, so that a date means no wait.
//   - GitHub's X-RateLimit-Reset, a Unix time, is used as a duration.
//   - The header is indexed by a name that never matches, as in
//     resp.Header["retry-after"].
//   - A library's default cap of a few seconds cuts the wait short.
//
// A wrong or missing unit is reported even if no retry is found, on the line that
// reads the header. The seconds are then followed through the results and fields of
// their package, until something waits for them or sets them against a duration.
//
// Where the unit is wrong or missing in a retry, the suggested fix supplies it.
//
// # Severity
//
// An error where the header is read wrongly, and a warning where it is not read.
//
// # Why it hurts
//
// The server has said when it will serve this client again. Every attempt
// before then fails, and may count against the quota or prolong the ban.
//
// # Faulty
//
//	func fetch(url string) (*http.Response, error) {
//		for range 5 {
//			resp, err := http.Get(url)
//			if err != nil || resp.StatusCode != http.StatusTooManyRequests {
//				return resp, err
//			}
//			resp.Body.Close()
//			time.Sleep(time.Second)
//		}
//		return nil, errors.New("still rate limited")
//	}
//
// # Repaired
//
//	func fetch(url string) (*http.Response, error) {
//		for range 5 {
//			resp, err := http.Get(url)
//			if err != nil || resp.StatusCode != http.StatusTooManyRequests {
//				return resp, err
//			}
//			resp.Body.Close()
//			wait, advice := time.Second, resp.Header.Get("Retry-After")
//			if seconds, err := strconv.Atoi(advice); err == nil {
//				wait = time.Duration(seconds) * time.Second
//			} else if date, err := http.ParseTime(advice); err == nil {
//				wait = time.Until(date)
//			}
//			time.Sleep(wait)
//		}
//		return nil, errors.New("still rate limited")
//	}
//
// # Left alone
//
//   - A cap of your own on the wait that the server asks for.
//   - A 429 that is retried only with a particular error code in the body.
//   - A broad test, where the text of the error then decides whether to retry.
//   - A readiness probe: a GET or HEAD of which only the status is used.
//   - A header that is passed to code which retrylint cannot see.
//   - Seconds in a time.Duration that nothing is seen to use as it is, since its
//     users may multiply it by time.Second.
//   - A rate limit that an SDK has already waited out in its own retries.
//
// # In strict mode
//
// These are reported too:
//
//   - A broad test in a helper, in a daemon's loop or a poll, or with only two attempts.
//   - A 503 that is matched only by a test such as >= 500.
//   - A retry that obeys seconds in Retry-After, but uses its ordinary backoff
//     for a date.
package retryafter
