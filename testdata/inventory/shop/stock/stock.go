// Package stock keeps track of what is left.
package stock

import (
	"database/sql"
	"math/rand/v2"
	"net/http"
	"os"
	"time"
)

var MaxRetries = 3

func Level() error {
	for attempt := 0; ; attempt++ {
		resp, err := http.Get("https://shop.example.com/stock")
		if err == nil {
			return resp.Body.Close()
		}
		if attempt == MaxRetries {
			return err
		}
		time.Sleep(time.Second<<attempt + rand.N(time.Second))
	}
}

type Store struct {
	DB    *sql.DB
	Tries int
}

func (s *Store) Open() (err error) {
	for range s.Tries {
		if err = s.DB.Ping(); err == nil {
			return nil
		}
		time.Sleep(2 * time.Second)
	}
	return err
}

func Lock(dir string) {
	for os.Mkdir(dir, 0o700) != nil {
		time.Sleep(50 * time.Millisecond)
	}
}
