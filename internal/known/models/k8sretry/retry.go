// Package retry models k8s.io/client-go/util/retry.
package retry

import (
	"time"

	apierrors "github.com/retrylint/retrylint/internal/known/models/k8serrors"
	wait "github.com/retrylint/retrylint/internal/known/models/k8swait"
)

var (
	DefaultRetry   = wait.Backoff{Duration: 10 * time.Millisecond, Factor: 1, Jitter: 0.1, Steps: 5}
	DefaultBackoff = wait.Backoff{Duration: 10 * time.Millisecond, Factor: 5, Jitter: 0.1, Steps: 4}
)

func RetryOnConflict(b wait.Backoff, op func() error) error {
	return OnError(b, func(err error) bool { return apierrors.IsConflict(err) }, op)
}

func OnError(b wait.Backoff, retriable func(error) bool, op func() error) error {
	err := wait.ErrWaitTimeout
	for b.Steps > 0 {
		err = op()
		if err == nil || !retriable(err) || b.Steps == 1 {
			break
		}
		time.Sleep(b.Step())
	}
	return err
}
