// Code generated for a test. DO NOT EDIT.

package stock

import "example.com/sdk"

func Generated(addr string) (err error) {
	for range 5 {
		if err = sdk.Ping(addr); err == nil {
			return nil
		}
	}
	return err
}
