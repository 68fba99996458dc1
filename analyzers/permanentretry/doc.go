// Package permanentretry defines an Analyzer that reports retries of failures
// that cannot get better.
//
// # Analyzer permanentretry
//
// permanentretry: report a retry of a failure that cannot get better
//
// One of these goes round, by a test in the site or in a helper:
//
//   - HTTP 400, 401, 403 or 422, by name or by a broad test such as != 200.
//   - HTTP 404 or 409, by a broad test.
//   - The gRPC code InvalidArgument, Unauthenticated, PermissionDenied or
//     Unimplemented, by name.
//
// # Severity
//
// An error where no count limits the attempts, and otherwise a warning.
//
// # Why it hurts
//
// The server has understood the request and refused it, so the same request
// gets the same answer. The caller learns of the mistake only after the whole
// backoff, and repeating bad credentials can lock the account.
//
// # Faulty
//
//	func fetch(url string) (*http.Response, error) {
//		for range 5 {
//			resp, err := http.Get(url)
//			if err != nil || resp.StatusCode == http.StatusOK {
//				return resp, err
//			}
//			resp.Body.Close()
//			time.Sleep(time.Second)
//		}
//		return nil, errors.New("no good answer")
//	}
//
// # Repaired
//
//	func fetch(url string) (*http.Response, error) {
//		for range 5 {
//			resp, err := http.Get(url)
//			if err != nil || !mayPass(resp.StatusCode) {
//				return resp, err
//			}
//			resp.Body.Close()
//			wait := time.Second
//			if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
//				wait = time.Duration(seconds) * time.Second
//			}
//			time.Sleep(wait)
//		}
//		return nil, errors.New("no good answer")
//	}
//
//	func mayPass(status int) bool {
//		return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500
//	}
//
// # Left alone
//
//   - 404 and 409 by name, which are taken as meant.
//   - A path that changes something first, such as refreshing a token after a
//     401.
//   - A readiness probe: a GET or HEAD of which only the status is used, or a
//     health check.
//   - A status that is narrowed by a header or by an error code in the body.
//   - A site that sorts failures by the text of the error.
//   - A status on which a helper tries again in another way, as at the next server.
//   - A failure that a site further down retries too: that one has the fault.
//
// # In strict mode
//
// These are reported too:
//
//   - A status that a shared helper has in a list or a map, or names in an SDK's
//     error, or on which a function calls itself. These tend to record what one
//     server has been seen to do, such as answering 403 for a rate limit.
//   - A site with only two attempts.
//   - A GET that a retry helper also repeats while a good answer says "not yet".
//   - A site that goes round on nothing but 403 and 404, as does one that polls
//     until a person has signed in.
package permanentretry
