// Package old has no math/rand/v2, no min, and no signed shift counts.
package old

import (
	"net"
	"time"
)

func Jitter(addr string) (c net.Conn, err error) { // want "nojitter, fix"
	d := time.Second
	for i := 0; i < 5; i++ {
		if c, err = net.Dial("tcp", addr); err == nil {
			break
		}
		time.Sleep(d)
		d *= 2
	}
	return c, err
}

func Shift(addr string) (c net.Conn, err error) { // want "backoffmath, no fix"
	for i := 0; i < 5; i++ {
		if c, err = net.Dial("tcp", addr); err == nil {
			break
		}
		time.Sleep(time.Duration(2^i) * time.Second)
	}
	return c, err
}
