// Package crowd has a helper that waits only for errors which ask for it.
package crowd

import "net/http"

type statusError struct{ status int }

func (*statusError) Error() string { return "bad status" }
func (*statusError) Wait()         {}

func try(op func() error) (err error) {
	for range 3 {
		err = op()
		patient, ok := err.(interface{ Wait() })
		if !ok {
			break
		}
		patient.Wait()
	}
	return err
}

func get(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 {
		return &statusError{resp.StatusCode}
	}
	return nil
}

func A() error { return try(func() error { return get("http://shop/a") }) } // want `with no wait.*the loop is at crowd.go:12, and the calls at .* have the same fault`
func B() error { return try(func() error { return get("http://shop/b") }) }
func C() error { return try(func() error { return get("http://shop/c") }) }
func D() error { return try(func() error { return get("http://shop/d") }) }
