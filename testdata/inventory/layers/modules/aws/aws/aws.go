// Package aws stands in for the SDK's package of that name.
package aws

type Config struct{ MaxRetries *int }

func Int(n int) *int { return &n }
