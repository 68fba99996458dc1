// Package permanentretry defines an Analyzer that reports retries of failures
// that cannot get better.
//
// # Analyzer permanentretry
//
// permanentretry: report a retry of a failure that cannot get better
//
// One of these failures is retried, whether the loop or a helper decides that:
//
//   - HTTP 400, 401, 403 or 422, named in the code or matched by a broad test
//     such as != 200.
//   - HTTP 404 or 409, matched by a broad test.
//   - The gRPC code InvalidArgument, Unauthenticated, PermissionDenied or
//     Unimplemented, named in the code.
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
//   - A retry that names 404 or 409, which is assumed to be deliberate.
//   - A retry that changes something first, such as refreshing a token after a
//     401.
//   - A readiness probe: a GET or HEAD of which only the status is used, or a
//     health check.
//   - A status that is retried only with a particular header, or a particular
//     error code in the body.
//   - Code that decides by the text of the error whether to retry.
//   - A status after which a helper tries something else, such as the next
//     server.
//   - A failure that an inner retry repeats too. The inner one is reported.
//
// # In strict mode
//
// These are reported too:
//
//   - A status that is in a shared helper's list or map of statuses to retry,
//     that such a helper looks for in an SDK's error, or that a function retries
//     by calling itself. These tend to record what one server has been seen to
//     do, such as answering 403 for a rate limit. A shared helper's 400 or 422 is
//     always reported.
//   - A retry with only two attempts.
//   - A GET that a retry helper also repeats while a successful response says
//     "not yet".
//   - A loop that retries only 403 and 404, such as one that polls until a person
//     has signed in.
package permanentretry
