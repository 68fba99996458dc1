//go:build go1.22

package old

import (
	"net"
	"time"
)

func Newer(addr string) (c net.Conn, err error) { // want "nojitter, fix"
	for i := range 5 {
		if c, err = net.Dial("tcp", addr); err == nil {
			break
		}
		time.Sleep(time.Second << i)
	}
	return c, err
}
