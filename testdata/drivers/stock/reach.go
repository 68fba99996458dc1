package stock

import (
	"example.com/sdk"
	"example.com/shop/pace"
)

// Reach has a fault that lies two packages away.
func Reach(addr string) (err error) {
	for attempt := range 5 {
		if err = sdk.Ping(addr); err == nil {
			return nil
		}
		pace.Pause(attempt)
	}
	return err
}
