// This module pins other releases than its parent does.
module github.com/retrylint/retrylint/test/libraries/releases

go 1.26.0

require (
	github.com/avast/retry-go v3.0.0+incompatible
	github.com/cenkalti/backoff/v7 v7.0.3
	github.com/grafana/dskit v0.0.0-20260909113722-8b24b9af5808
	github.com/hashicorp/go-retryablehttp v0.6.6
	github.com/sethvargo/go-retry v0.7.0
)

require github.com/hashicorp/go-cleanhttp v0.5.2 // indirect
