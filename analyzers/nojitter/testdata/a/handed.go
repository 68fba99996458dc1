package a

import (
	"database/sql"
	"time"
)

// The delay function reaches the site from a default, by way of two callers.
type Ledger struct {
	curve  func(int) time.Duration
	extra  int
	pinger *pinger
}

func NewLedger(db *sql.DB) *Ledger {
	l := &Ledger{curve: func(n int) time.Duration { return time.Second << n }, extra: 4}
	l.pinger = l.assemble(db)
	return l
}

func (l *Ledger) assemble(db *sql.DB) *pinger { return newPinger(db, l.curve, l.extra) }

type pinger struct {
	db    *sql.DB
	curve func(int) time.Duration
	extra int
}

func newPinger(db *sql.DB, curve func(int) time.Duration, extra int) *pinger {
	return &pinger{db, curve, extra}
}

func (p *pinger) ping() {
	for n := 0; p.db.Ping() != nil && n < p.extra; n++ {
		time.Sleep(p.curve(n)) // want `^waits 1s, 2s, 4s, 8s with no jitter`
	}
}
