// Package retryafter defines an Analyzer that reports retries that disregard
// Retry-After.
//
// # Analyzer retryafter
//
// retryafter: report a retry on a rate limit that disregards the server's advice
//
// A site goes round on a rate limit, and no wait derives from Retry-After, from
// a rate-limit reset header, or from a delay in the response body. Going round
// on a rate limit means that 429 or 503 is named, in the site or in a helper,
// or that the site's own broad test, such as != 200, lets 429 through.
//
// Advice that is read wrongly is reported too:
//
//   - It is read and then dropped, or only logged.
//   - Its seconds are used as nanoseconds or milliseconds.
//   - It is given to time.ParseDuration with no unit.
//   - The parse error is ignored, so that a date waits zero.
//   - GitHub's X-RateLimit-Reset, a Unix time, is used as a duration.
//   - The header is indexed by a name that never matches, as in
//     resp.Header["retry-after"].
//   - A library's default cap of a few seconds cuts the wait short.
//
// Where the unit is wrong or missing, the suggested fix supplies it.
//
// # Severity
//
// An error where the advice is read wrongly, and a warning where it is not
// read.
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
//   - A cap of your own on the advised wait.
//   - A 429 that is narrowed by an error code in the body.
//   - A broad test, where the site goes on to sort failures by their text.
//   - A readiness probe: a GET or HEAD of which only the status is used.
//   - Advice that is handed to code which the analysis cannot see.
//   - A rate limit that an SDK has already waited out in its own retries.
//
// # In strict mode
//
// These are reported too:
//
//   - A broad test in a helper, in a daemon's loop or a poll, or with only two attempts.
//   - 503 through >= 500.
//   - A date that falls back to ordinary backoff.
package retryafter
