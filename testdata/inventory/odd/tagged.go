//go:build extra

package odd

import "net"

func Tagged() {
	for {
		if conn, err := net.Dial("tcp", "db:5432"); err == nil {
			conn.Close()
			return
		}
	}
}
