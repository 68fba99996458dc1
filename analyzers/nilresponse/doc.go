// Package nilresponse defines an Analyzer that reports retries that use a nil
// response.
//
// # Analyzer nilresponse
//
// nilresponse: report a use of the nil response after a transport error
//
// A request that gets no answer returns an error and a nil response. The retry
// loop reads that response, or the code after it does once the attempts have run
// out.
//
// # Severity
//
// An error.
//
// # Why it hurts
//
// The program panics in the first real outage, which is what the retry was written
// for. Tests against a server that answers 500 never take this path.
//
// # Faulty
//
//	func status(url string) (int, error) {
//		var resp *http.Response
//		var err error
//		for attempt := range 5 {
//			if resp, err = http.Get(url); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		defer resp.Body.Close()
//		return resp.StatusCode, err
//	}
//
// # Repaired
//
//	func status(url string) (int, error) {
//		var resp *http.Response
//		var err error
//		for attempt := range 5 {
//			if resp, err = http.Get(url); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		if err != nil {
//			return 0, err
//		}
//		defer resp.Body.Close()
//		return resp.StatusCode, nil
//	}
//
// # Left alone
//
//   - A use that is guarded by a function which retrylint cannot see.
//   - The response of an SDK, once the code has checked what kind of error it
//     got.
//   - A nil response that is only returned.
package nilresponse
