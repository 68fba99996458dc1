// Package resty holds cases for github.com/go-resty/resty/v2.
package resty

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"strconv"
	"time"

	"github.com/go-resty/resty/v2"
)

// GetWeather requests a forecast.
func GetWeather(url string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().Get(url)
}

// SendInvite invites a user.
//
// want: nonidempotent
func SendInvite(url, email string) (*resty.Response, error) {
	c := resty.New().SetRetryCount(3).SetRetryWaitTime(500 * time.Millisecond)
	return c.R().SetBody(map[string]string{"email": email}).Post(url)
}

// SendReminder reminds a user.
func SendReminder(url, email string) (*resty.Response, error) {
	c := resty.New().SetTimeout(10 * time.Second).SetRetryWaitTime(500 * time.Millisecond)
	return c.R().SetBody(map[string]string{"email": email}).Post(url)
}

// ListRepos requests a user's repositories.
//
// want: retryafter
func ListRepos(url string) (*resty.Response, error) {
	c := resty.New().
		SetRetryCount(5).
		SetRetryMaxWaitTime(time.Minute).
		AddRetryCondition(func(r *resty.Response, err error) bool {
			return err != nil || r.StatusCode() == http.StatusTooManyRequests
		})
	return c.R().Get(url)
}

// ListTeams requests a user's teams.
func ListTeams(url string) (*resty.Response, error) {
	c := resty.New().
		SetRetryCount(5).
		SetRetryMaxWaitTime(time.Minute).
		AddRetryCondition(func(r *resty.Response, err error) bool {
			return err != nil || r.StatusCode() == http.StatusTooManyRequests
		}).
		SetRetryAfter(func(_ *resty.Client, r *resty.Response) (time.Duration, error) {
			v := r.Header().Get("Retry-After")
			if secs, err := strconv.Atoi(v); err == nil {
				return time.Duration(secs) * time.Second, nil
			}
			if t, err := http.ParseTime(v); err == nil {
				return max(time.Until(t), 0), nil
			}
			return 0, nil
		})
	return c.R().Get(url)
}

// ListLabels requests a project's labels.
//
// want: permanentretry, retryafter
func ListLabels(url string) (*resty.Response, error) {
	return resty.New().SetRetryCount(4).AddRetryAfterErrorCondition().R().Get(url)
}

// PutAvatar stores a picture.
//
// want: drainedbody
func PutAvatar(url string, png []byte) (*resty.Response, error) {
	c := resty.New().
		SetRetryCount(3).
		AddRetryCondition(func(r *resty.Response, err error) bool {
			return err != nil || r.StatusCode() >= 500
		})
	return c.R().SetHeader("Content-Type", "image/png").SetBody(bytes.NewReader(png)).Put(url)
}

// SendReceipt has a key in a header.
func SendReceipt(url, id string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().SetHeader("Idempotency-Key", id).Post(url)
}

// SendStatement has a key among several headers.
func SendStatement(url, id string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().SetHeaders(map[string]string{"Idempotency-Key": id}).Post(url)
}

// SendPayment has a key in its body.
func SendPayment(url, id string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().SetBody(map[string]string{"idempotency_key": id}).Post(url)
}

// SendPayout has a key in its form.
func SendPayout(url, id string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().SetFormData(map[string]string{"idempotency_key": id}).Post(url)
}

// SendTransfer has a key in its query.
func SendTransfer(url, id string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().SetQueryParam("idempotency_key", id).Post(url)
}

// SendOrder draws a key for each attempt.
//
// want: nonidempotent
func SendOrder(url string) (*resty.Response, error) {
	c := resty.New().SetRetryCount(3).OnBeforeRequest(func(_ *resty.Client, r *resty.Request) error {
		r.SetHeader("Idempotency-Key", rand.Text())
		return nil
	})
	return c.R().SetAuthToken("token").Post(url)
}

// SendNote uses a client of which nothing is known.
func SendNote(c *resty.Client, url, note string) (*resty.Response, error) {
	return c.R().SetBody(note).Post(url)
}

// GetNote retries by itself, on a client of which nothing is known.
func GetNote(c *resty.Client, url string) (resp *resty.Response, err error) {
	for range 3 {
		if resp, err = c.R().Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// GetDraft retries by itself, on a client that does not.
//
// want: immediateretry
func GetDraft(url string) (resp *resty.Response, err error) {
	c := resty.New()
	for range 5 {
		if resp, err = c.R().Get(url); err == nil {
			break
		}
	}
	return resp, err
}

// PutBanner sends bytes, which go out again.
func PutBanner(url string, png []byte) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().SetBody(png).Put(url)
}

// NewClient only makes a client.
//
// want: immediateretry
func NewClient(url string) *resty.Client {
	return resty.New().SetBaseURL(url).SetRetryCount(5).SetRetryWaitTime(0)
}

// WatchFeed polls through a client whose retry condition names 429. That test is
// not the poll's.
func WatchFeed(url string, pages chan<- []byte) {
	c := resty.New().SetRetryCount(3).AddRetryCondition(func(r *resty.Response, _ error) bool {
		return r.StatusCode() == http.StatusTooManyRequests && r.Request.Method == http.MethodPut
	})
	for range time.Tick(10 * time.Second) {
		resp, err := c.R().Get(url)
		if err != nil || resp.IsError() {
			continue
		}
		pages <- resp.Body()
	}
}

// AwaitStock gives up on an error, and asks again at once for any failed status.
//
// want: immediateretry, permanentretry, retryafter
func AwaitStock(url string) (resp *resty.Response, err error) {
	for range 5 {
		resp, err = resty.New().R().Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode() == http.StatusOK {
			break
		}
	}
	return resp, nil
}

// ListPlans reads the advice, which resty cuts to two seconds.
//
// want: retryafter
func ListPlans(url string) (*resty.Response, error) {
	c := resty.New().
		SetRetryCount(3).
		AddRetryCondition(func(r *resty.Response, _ error) bool { return r.StatusCode() == http.StatusTooManyRequests }).
		SetRetryAfter(func(_ *resty.Client, r *resty.Response) (time.Duration, error) {
			return time.ParseDuration(r.Header().Get("Retry-After") + "s")
		})
	return c.R().Get(url)
}

// OrderByForm has its key in a multipart form.
func OrderByForm(url, key string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).R().SetMultipartFormData(map[string]string{"idempotency_key": key}).Post(url + "/orders")
}

// OrderByQuery has its key in a parameter of the client.
func OrderByQuery(url, key string) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).SetQueryParam("idempotency_key", key).R().Post(url + "/orders")
}
