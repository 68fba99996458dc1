package imports

import (
	"database/sql"
	"math/rand"
	"time"
)

func init() { rand.Seed(1) }

func Seeded(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
