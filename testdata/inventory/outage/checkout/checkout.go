// Package checkout retries the calls of other packages.
package checkout

import (
	"context"
	"database/sql"
	"os"

	"example.com/outage/payments"
	"example.com/outage/store"
)

type Service struct{ pay *payments.Client }

func New(pay *payments.Client) *Service { return &Service{pay} }

func (s *Service) PlaceOrder() (err error) {
	for range 5 {
		if err = s.pay.Charge(); err == nil {
			break
		}
	}
	return err
}

func Record(db *sql.DB) (err error) {
	for range 3 {
		if err = store.Save(db); err == nil {
			break
		}
	}
	return err
}

type Warehouse interface {
	Reserve(context.Context) error
}

func Reserve(ctx context.Context, w Warehouse) (err error) {
	for range 2 {
		if err = w.Reserve(ctx); err == nil {
			break
		}
	}
	return err
}

// Lock reaches no server.
func Lock() {
	for os.Mkdir("lock", 0o700) != nil {
	}
}
