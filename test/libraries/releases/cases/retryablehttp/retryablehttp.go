// Package retryablehttp holds cases for github.com/hashicorp/go-retryablehttp v0.6.6.
package retryablehttp

import (
	"net/http"

	"github.com/hashicorp/go-retryablehttp"
)

// List ignores no Retry-After, as this release gives up on 429.
func List(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.Backoff = retryablehttp.LinearJitterBackoff
	return c.Get(url)
}
