package kit

import (
	"time"
)

func Insist(call func() error) (err error) {
	for range 3 {
		if err = call(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
