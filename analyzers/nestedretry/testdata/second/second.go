// Package second has helpers whose further tries are written out.
package second

import (
	"net"
	"os"
	"time"
)

func ask(server string) error {
	conn, err := net.Dial("tcp", server)
	if err != nil {
		return err
	}
	return conn.Close()
}

func twiceOnTimeout(server string) error {
	err := ask(server)
	if os.IsTimeout(err) {
		err = ask(server)
	}
	return err
}

func overTwice(server string) {
	for range 4 {
		if twiceOnTimeout(server) == nil { // want `after a timeout, on top of the retries in twiceOnTimeout, which makes 4 x 2 = 8 attempts`
			return
		}
		time.Sleep(time.Second)
	}
}

func thrice(server string) (net.Conn, error) {
	conn, err := net.Dial("tcp", server)
	if err != nil {
		conn, err = net.Dial("tcp", server)
	}
	if err != nil {
		conn, err = net.Dial("tcp", server)
	}
	return conn, err
}

func overThrice(server string) {
	for range 4 {
		if _, err := thrice(server); err == nil { // want `4 x 3 = 12 attempts`
			return
		}
		time.Sleep(time.Second)
	}
}

func fallsBack(server, spare string) error {
	err := ask(server)
	if err != nil {
		err = ask(spare)
	}
	return err
}

func movesOn(server, spare string) error {
	err := ask(server)
	if err != nil {
		server = spare
		err = ask(server)
	}
	return err
}

func warmsUp(server string) error {
	err := ask(server)
	if again := ask(server); again != nil {
		return again
	}
	return err
}

func overOthers(server, spare string) {
	for range 4 {
		if fallsBack(server, spare) == nil {
			break
		}
		time.Sleep(time.Second)
	}
	for range 4 {
		if movesOn(server, spare) == nil {
			break
		}
		time.Sleep(time.Second)
	}
	for range 4 {
		if warmsUp(server) == nil {
			break
		}
		time.Sleep(time.Second)
	}
}
