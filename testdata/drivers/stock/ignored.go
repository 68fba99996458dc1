package stock

import "example.com/sdk"

//retrylint:ignore immediateretry the server is on this host
func Ignored(addr string) (err error) {
	for range 5 {
		if err = sdk.Ping(addr); err == nil {
			return nil
		}
	}
	return err
}
