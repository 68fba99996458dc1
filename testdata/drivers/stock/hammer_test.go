package stock

import "example.com/sdk"

func HammerInTest(addr string) (err error) {
	for range 5 {
		if err = sdk.Ping(addr); err == nil {
			return nil
		}
	}
	return err
}
