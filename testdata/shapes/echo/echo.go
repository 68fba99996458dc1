// Package echo stands in for a library of another module that talks to a server.
package echo

import (
	"net"
	"time"
)

func Ping(host string, millis int) bool {
	_, err := net.DialTimeout("tcp", host, time.Duration(millis)*time.Millisecond)
	return err == nil
}

type Stream struct{}

type Reply struct{ Text string }

func (s *Stream) Recv() (*Reply, error) {
	if _, err := net.Dial("tcp", "echo:7"); err != nil {
		return nil, err
	}
	return new(Reply), nil
}

func (s *Stream) Poll(millis int) *Reply { return new(Reply) }
