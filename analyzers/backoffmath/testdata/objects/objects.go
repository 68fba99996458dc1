// Package objects has a backoff object that doubles from zero, and raises that to its first wait.
package objects

import (
	"database/sql"
	"time"
)

type pacer struct{ gap time.Duration }

func (p *pacer) next() time.Duration {
	p.gap *= 2
	if p.gap < time.Second {
		p.gap = time.Second
	} else if p.gap > time.Minute {
		p.gap = time.Minute
	}
	return p.gap
}

func madeInEachRound(db *sql.DB) {
	for db.Ping() != nil {
		var p pacer
		time.Sleep(p.next()) // want `set back in each round`
	}
}

func madeOnce(db *sql.DB) {
	var p pacer
	for db.Ping() != nil {
		time.Sleep(p.next())
	}
}

// A Policy takes the place of the pacer.
type Policy interface{ Next() time.Duration }

// Doubling is a Policy that nothing here puts to use.
type Doubling struct{ Gap time.Duration }

func (d *Doubling) Next() time.Duration {
	d.Gap = min(2*d.Gap, time.Minute)
	return d.Gap
}

type Options struct{ Policy Policy }

func unlessCallersChoose(db *sql.DB, o *Options) {
	for db.Ping() != nil {
		var p pacer
		var d time.Duration
		if o.Policy == nil {
			d = p.next()
		} else {
			d = o.Policy.Next()
		}
		time.Sleep(d) // want `set back in each round`
	}
}
