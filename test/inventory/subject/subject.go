// Package subject holds retry code, good and bad, that the tests both list
// and run. Every request goes through http.DefaultTransport, which they replace.
package subject

import (
	"fmt"
	"net/http"
)

const address = "http://service.test/orders"

func fetch() error {
	resp, err := http.Get(address)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d", resp.StatusCode)
	}
	return nil
}
