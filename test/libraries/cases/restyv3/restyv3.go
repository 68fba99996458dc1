// Package restyv3 holds cases for resty.dev/v3.
package restyv3

import (
	"time"

	"resty.dev/v3"
)

// Order is not repeated, being a POST.
func Order(url, key string) (*resty.Response, error) {
	c := resty.New().SetRetryCount(3)
	return c.R().SetBody("x").Post(url + "/orders")
}

// OrderAnyway allows that.
//
// want: nonidempotent
func OrderAnyway(url, key string) (*resty.Response, error) {
	c := resty.New().SetRetryCount(3).SetRetryAllowNonIdempotent(true)
	return c.R().SetBody("x").Post(url + "/orders")
}

// OrderWithKey has the settings on its request.
func OrderWithKey(url, key string) (*resty.Response, error) {
	r := resty.New().R().SetRetryCount(3).SetRetryAllowNonIdempotent(true)
	return r.SetHeader("Idempotency-Key", key).Post(url + "/orders")
}

// List obeys Retry-After with no hook.
func List(url, key string) (*resty.Response, error) {
	c := resty.New().SetRetryCount(3).AddRetryConditions(resty.RetryConditionStatusTooManyRequests)
	return c.R().Get(url)
}

// ListAtOnce does not wait.
//
// want: immediateretry
func ListAtOnce(url, key string) (*resty.Response, error) {
	c := resty.New().SetRetryCount(3).SetRetryDelayStrategy(resty.RetryConstantDelayStrategy(0))
	return c.R().Get(url)
}

// OrderInLoop repeats a POST by itself.
//
// want: nonidempotent
func OrderInLoop(url string) (err error) {
	c := resty.New()
	for range 3 {
		if _, err = c.R().SetBody("x").Post(url + "/orders"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
