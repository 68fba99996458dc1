package imports

import "database/sql"
import clock "time" // renamed

func Renamed(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		clock.Sleep(clock.Second << n)
	}
	return err
}
