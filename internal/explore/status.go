package explore

import (
	"net/http"
	"slices"
)

// This file spares the trials of statuses that the code does not tell apart.

// A statusCase is what came of trying one status.
type statusCase struct {
	status   int
	tests    []statusTest
	from, to int // its paths
}

// tryStatus finds the paths of a status. If neither a test nor a rule tells it
// from one that has been tried, they are copies of that one's.
func (q *inquiry) tryStatus(status int) {
	for _, tried := range q.cases {
		if advises(status) || advises(tried.status) || status/100 != tried.status/100 || tellApart(tried.tests, status, tried.status) {
			continue
		}
		for i := tried.from; i < tried.to; i++ {
			if p, r := *q.paths[i], q.routes[i]; !p.Cancelled {
				p.Failure.Status, r.status = status, status
				p.Bounds, p.Op.Requests = slices.Clip(p.Bounds), slices.Clip(p.Op.Requests)
				q.paths, q.routes = append(q.paths, &p), append(q.routes, r)
			}
		}
		return
	}
	q.tests = nil
	from := len(q.paths)
	q.branchOut(scenario{status: status}, 8)
	q.cases = append(q.cases, statusCase{status, q.tests, from, len(q.paths)})
}

// advises reports whether an answer with this status says when to come back.
func advises(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// tellApart reports whether any of the tests treats two statuses differently.
func tellApart(tests []statusTest, a, b int) bool {
	return slices.ContainsFunc(tests, func(test statusTest) bool {
		// Two entries of one list fare alike.
		fellow := func(other statusTest) bool {
			return other.listed && other.at == test.at && other.names(a+b-test.against)
		}
		if test.listed && (test.names(a) || test.names(b)) && slices.ContainsFunc(tests, fellow) {
			return false
		}
		return test.derived || test.passes(a) != test.passes(b)
	})
}

// glanceAt returns a trial of a failure that has run for a few attempts. It is
// that of another status or code, if the code has done nothing to tell the two apart.
func (q *inquiry) glanceAt(sc scenario, parent *trial) *trial {
	for _, t := range q.glanced {
		if t.servesForStatus(sc) || t.servesForCode(sc) {
			t.scenario = sc
			q.noteTests(t)
			return t
		}
	}
	t := q.tryBriefly(sc, parent)
	q.glanced = append(q.glanced, t)
	return t
}

// servesForStatus reports whether sc is the trial's scenario, but for a status that
// would have taken it the same way.
func (t *trial) servesForStatus(sc scenario) bool {
	return t.status != sc.status && t.status != 0 && sc.status != 0 && (!t.seeksAdvice || advises(t.status) && advises(sc.status)) &&
		slices.EqualFunc(t.traits, sc.traits, trait.equals) && !tellApart(t.statusTests, sc.status, t.status)
}

// servesForCode reports whether sc is the trial's scenario, but for another entry
// of one list of codes, and no other test has looked at that code.
func (t *trial) servesForCode(sc scenario) bool {
	last := len(sc.traits) - 1
	if t.status != sc.status || last < 0 || len(t.traits) != last+1 || !slices.EqualFunc(t.traits[:last], sc.traits[:last], trait.equals) {
		return false
	}
	own, other := t.traits[last], sc.traits[last]
	isFellow := func(tr trait) bool { return tr.at == own.at && !tr.retested && tr.exact && tr.code.from.has(isListed) }
	return isFellow(own) && isFellow(other) && own.sym == other.sym &&
		!slices.ContainsFunc(t.offered, func(tr trait) bool { return tr.sym == own.sym && !isFellow(tr) })
}
