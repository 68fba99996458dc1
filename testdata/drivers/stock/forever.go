package stock

import (
	"time"

	"example.com/sdk"
)

func Forever(addr string) {
	for {
		if err := sdk.Ping(addr); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}
