package lookalikes

import (
	"context"
	"database/sql"
	"errors"
	"math/rand"
	"sync/atomic"
	"time"
)

// Kind: retry
func AsksWhetherItWasCancelled(ctx context.Context, db *sql.DB) {
	for !errors.Is(ctx.Err(), context.Canceled) && db.PingContext(ctx) != nil {
		time.Sleep(time.Second)
	}
}

// Kind: retry
func AsksWhetherItTimedOut(ctx context.Context, db *sql.DB) {
	for ctx.Err() != context.DeadlineExceeded && db.PingContext(ctx) != nil {
		time.Sleep(time.Second)
	}
}

type keyed struct {
	db       *sql.DB
	fellBack atomic.Bool
}

// Kind: retry
func (k *keyed) FallsBackOnce() error {
	err := k.db.Ping()
	if err != nil && !k.fellBack.Load() {
		k.fellBack.Store(true)
		return k.FallsBackOnce()
	}
	return err
}

// Kind: retry
func (k *keyed) SwapsOnce() error {
	for {
		if err := k.db.Ping(); err == nil || !k.fellBack.CompareAndSwap(false, true) {
			return err
		}
	}
}

type codedError struct{ code int }

func (e *codedError) Error() string { return "coded" }

func (e *codedError) Is(target error) bool {
	other, ok := target.(*codedError)
	return ok && other.code == e.code
}

var errTaken = &codedError{code: 1}

// Kind: other
func RetriesAnotherCode(db *sql.DB) error {
	for {
		var err error
		if db.Ping() != nil {
			err = &codedError{code: 2}
		}
		if !errors.Is(err, errTaken) {
			return err
		}
	}
}

// Kind: other
func ReadsItsVerdict(db *sql.DB) error {
	for {
		verdict := "Done"
		err := db.Ping()
		if err != nil {
			verdict = "No retry"
		}
		if verdict[0] != 'R' {
			return err
		}
	}
}

type spread struct{ random *rand.Rand }

func NewSpread(seed int64) spread      { return spread{rand.New(rand.NewSource(seed))} }
func NewOtherSpread(seed int64) spread { return spread{rand.New(rand.NewSource(seed))} }
func NewRepeatableSpread() (s spread)  { return NewOtherSpread(1) }

// Kind: retry
func (s spread) SeededByItsCaller(db *sql.DB) (err error) {
	for attempt := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second<<attempt + time.Duration(s.random.Int63n(1e9)))
	}
	return err
}

// Kind: retry
func ComparesWithTheContextsError(ctx context.Context, db *sql.DB) error {
	for {
		if err := db.PingContext(ctx); err == nil || errors.Is(err, ctx.Err()) {
			return err
		}
		time.Sleep(time.Second)
	}
}

// Kind: retry
func FindsDoneClosed(ctx context.Context, db *sql.DB) {
	for db.PingContext(ctx) != nil {
		select {
		case _, open := <-ctx.Done():
			if !open {
				return
			}
		case <-time.After(time.Second):
		}
	}
}

// Kind: retry
func PeeksAtItsStopChannel(db *sql.DB, stop chan struct{}) {
	for len(stop) == 0 && db.Ping() != nil {
		time.Sleep(time.Second)
	}
}
