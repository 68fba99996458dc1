package custom

import (
	"net"
	"time"
)

func ping() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

func aboveLimit() (err error) {
	for range 4 { // want `limit of 3`
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func atLimit() (err error) {
	for range 3 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
