package odd

import "net"

func InTest() {
	for {
		if conn, err := net.Dial("tcp", "db:5432"); err == nil {
			conn.Close()
			return
		}
	}
}
