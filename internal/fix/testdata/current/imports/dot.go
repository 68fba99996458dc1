package imports

import (
	"database/sql"
	. "time"
)

func Dotted(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		Sleep(Second << n)
	}
	return err
}
