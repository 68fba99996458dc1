package stock

import (
	"time"

	"example.com/sdk"
)

func Xor(addr string) (err error) {
	for attempt := range 5 {
		if err = sdk.Ping(addr); err == nil {
			return nil
		}
		time.Sleep(time.Duration(2^attempt) * time.Second)
	}
	return err
}
