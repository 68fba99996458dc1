// Package sdk stands for another's module, which each driver describes to an
// analyzer in its own way.
package sdk

import "net"

func Ping(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	return conn.Close()
}
