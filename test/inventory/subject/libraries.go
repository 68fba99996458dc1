package subject

import (
	"context"
	"net/http"
	"time"

	avast4 "github.com/avast/retry-go/v4"
	avast5 "github.com/avast/retry-go/v5"
	cenkalti4 "github.com/cenkalti/backoff/v4"
	cenkalti5 "github.com/cenkalti/backoff/v5"
	"github.com/eapache/go-resiliency/retrier"
	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	"github.com/go-resty/resty/v2"
	"github.com/hashicorp/go-retryablehttp"
	jpillora "github.com/jpillora/backoff"
	sethvargo "github.com/sethvargo/go-retry"
	"k8s.io/apimachinery/pkg/util/wait"
)

func Avast4() error {
	return avast4.Do(fetch)
}

func Avast5() error {
	return avast5.New(avast5.Attempts(4), avast5.Delay(time.Second), avast5.DelayType(avast5.BackOffDelay)).Do(fetch)
}

func Cenkalti4() error {
	return cenkalti4.Retry(fetch, cenkalti4.WithMaxRetries(cenkalti4.NewExponentialBackOff(), 4))
}

func Cenkalti4Defaults() error {
	return cenkalti4.Retry(fetch, cenkalti4.NewExponentialBackOff())
}

func Cenkalti5(ctx context.Context) error {
	_, err := cenkalti5.Retry(ctx, func() (int, error) { return 0, fetch() },
		cenkalti5.WithBackOff(cenkalti5.NewConstantBackOff(2*time.Second)), cenkalti5.WithMaxTries(3))
	return err
}

func Sethvargo(ctx context.Context) error {
	return sethvargo.Do(ctx, sethvargo.WithMaxRetries(5, sethvargo.NewFibonacci(time.Second)), func(context.Context) error {
		return sethvargo.RetryableError(fetch())
	})
}

func Failsafe() error {
	policy := retrypolicy.NewBuilder[any]().WithMaxAttempts(5).WithBackoff(time.Second, 5*time.Second).Build()
	return failsafe.With(policy).Run(fetch)
}

func Eapache() error {
	return retrier.New(retrier.ExponentialBackoff(3, 100*time.Millisecond), nil).Run(fetch)
}

func Kubernetes() error {
	return wait.ExponentialBackoff(wait.Backoff{Duration: time.Second, Factor: 3, Jitter: 0.1, Steps: 4}, func() (bool, error) {
		return fetch() == nil, nil
	})
}

func Jpillora() error {
	b := &jpillora.Backoff{Min: time.Second, Max: 6 * time.Second}
	for range 5 {
		if fetch() == nil {
			return nil
		}
		time.Sleep(b.Duration())
	}
	return errGaveUp
}

func Retryablehttp() error {
	client := retryablehttp.NewClient()
	client.HTTPClient, client.Logger = http.DefaultClient, nil
	resp, err := client.Get(address)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func Resty() error {
	_, err := resty.New().SetTransport(http.DefaultTransport).SetRetryCount(3).R().Get(address)
	return err
}
