// Package store has no retry of its own.
package store

import "database/sql"

func Save(db *sql.DB) error {
	_, err := db.Exec("update orders set paid = true")
	return err
}
