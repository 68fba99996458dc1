package dialer

import (
	"net"
	"time"
)

type Dialer struct{ tries int }

func New(tries int) *Dialer { return &Dialer{tries: tries} }

// total: 7
func (d *Dialer) Connect() (c net.Conn, err error) {
	for range d.tries {
		if c, err = net.Dial("tcp", "server:1"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return c, err
}
