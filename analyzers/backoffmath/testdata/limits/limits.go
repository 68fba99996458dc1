// Package limits has sites whose first wait, cap or count is up to callers.
package limits

import (
	"database/sql"
	"math"
	"math/rand/v2"
	"time"
)

func CapInParameter(db *sql.DB, limit time.Duration) {
	for n := 0; db.Ping() != nil; n++ {
		time.Sleep(min(time.Second<<n, limit)) // want `is negative after enough attempts`
	}
}

func NoCap(db *sql.DB, left int, d time.Duration) {
	for ; left > 0 && db.Ping() != nil; left-- {
		time.Sleep(d)
		d *= 2
	}
}

func FloorIsNoCap(db *sql.DB, left int, d time.Duration) {
	for ; left > 0 && db.Ping() != nil; left-- {
		time.Sleep(d + rand.N(max(d/2, 1)))
		d *= 2
	}
}

func ChoiceIsNoCap(db *sql.DB, left int, d time.Duration, patient bool) {
	for ; left > 0 && db.Ping() != nil; left-- {
		wait := d
		if patient {
			wait += time.Second
		}
		time.Sleep(wait)
		d *= 2
	}
}

func CapByTest(db *sql.DB, first, limit time.Duration) {
	for n := 0; db.Ping() != nil; n++ {
		d := first << n
		if d > limit {
			d = limit
		}
		time.Sleep(d) // want `is negative after enough attempts`
	}
}

func FewAttempts(db *sql.DB, first, limit time.Duration) {
	for n := 0; n < 40 && db.Ping() != nil; n++ {
		time.Sleep(min(first<<n, limit))
	}
}

func StopsAtCap(db *sql.DB, limit time.Duration) {
	for d := time.Second; db.Ping() != nil; {
		time.Sleep(d)
		if d *= 2; d > limit {
			d = limit
		}
	}
}

func GrowsBelowCap(db *sql.DB, limit time.Duration) {
	for d := time.Second; db.Ping() != nil; {
		time.Sleep(min(d, limit))
		if d < limit {
			d *= 2
		}
	}
}

func CountsBelowCap(db *sql.DB, limit time.Duration) {
	for n := 0; db.Ping() != nil; {
		d := time.Second << n
		if d > limit {
			d = limit
		} else {
			n++
		}
		time.Sleep(d)
	}
}

func CappedAsFloat(db *sql.DB, first, limit time.Duration) {
	for n := 0; db.Ping() != nil; n++ {
		d := float64(first) * math.Pow(2, float64(n))
		if d > float64(limit) {
			d = float64(limit)
		}
		time.Sleep(time.Duration(d))
	}
}

func CappedExponent(db *sql.DB, most int, limit time.Duration) {
	for n := 0; db.Ping() != nil; n++ {
		time.Sleep(min(time.Second<<min(n, most), limit))
	}
}

func insist(attempts int, op func() error) (err error) {
	for n := range attempts {
		if err = op(); err == nil {
			break
		}
		time.Sleep(min(time.Second<<n, time.Minute))
	}
	return err
}

func fiveTimes(db *sql.DB) error { return insist(5, db.Ping) }
