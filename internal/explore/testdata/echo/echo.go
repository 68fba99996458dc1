// Package echo stands in for a library that tells only whether a host answers in time.
package echo

import (
	"net"
	"time"
)

func Ping(host string, millis int) bool {
	_, err := net.DialTimeout("tcp", host, time.Duration(millis)*time.Millisecond)
	return err == nil
}
