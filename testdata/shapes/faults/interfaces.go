package faults

import (
	"net/http"
	"time"
)

type Insister interface{ Insist(func() error) error }

type insister struct{ attempts int }

func NewInsister(attempts int) Insister { return &insister{attempts} }

// Kind: retry
func (r *insister) Insist(op func() error) (err error) {
	for range r.attempts {
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func placeOrder() error {
	_, err := http.Post("https://example.com/orders", "text/plain", nil)
	return err
}

// Finds: nonidempotent
func HelperBehindInterface() error {
	return NewInsister(5).Insist(func() error { return placeOrder() })
}

// Finds: nonidempotent
func AnyImplementation(r Insister) error {
	return r.Insist(func() error { return placeOrder() })
}
