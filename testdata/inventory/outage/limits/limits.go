// Package limits has the ways in which a loop counts up to a setting.
package limits

import "database/sql"

var Max = 5

func Range(db *sql.DB) (err error) {
	for range Max {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func RangeMore(db *sql.DB) (err error) {
	for range Max + 1 {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func Below(db *sql.DB) (err error) {
	for i := 0; i < Max; i++ {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func UpTo(db *sql.DB) (err error) {
	for i := 0; i <= Max; i++ {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func FromOne(db *sql.DB) (err error) {
	for i := 1; i <= Max; i++ {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func Mirrored(db *sql.DB) (err error) {
	for i := int64(0); int64(Max) >= i; i++ {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func After(db *sql.DB) (err error) {
	for i := 0; ; i++ {
		if err = db.Ping(); err == nil {
			break
		}
		if i >= Max {
			break
		}
	}
	return err
}

func AfterLast(db *sql.DB) (err error) {
	for i := 0; ; i++ {
		if err = db.Ping(); err == nil {
			break
		}
		if i == Max-1 {
			break
		}
	}
	return err
}

func Before(db *sql.DB) (err error) {
	for i := 0; ; i++ {
		if i > Max {
			break
		}
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func Doubled(db *sql.DB) (err error) {
	for i := 0; i < 2*Max; i++ {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func Skips(db *sql.DB) (err error) {
	for i := 0; i < Max; i++ {
		if err = db.Ping(); err == nil {
			break
		}
		i++
	}
	return err
}

func TwoLimits(db *sql.DB) (err error) {
	for i := 0; i < Max; i++ {
		if err = db.Ping(); err == nil {
			break
		}
		if i == 2 {
			break
		}
	}
	return err
}
