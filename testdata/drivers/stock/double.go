package stock

import (
	"time"

	"example.com/sdk"
)

func Double(addr string) (err error) {
	for attempt := range 5 {
		if err = sdk.Ping(addr); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
