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
// that of another status, if the code has done nothing to tell the two apart.
func (q *inquiry) glanceAt(sc scenario) *trial {
	if sc.status == 0 {
		return q.tryBriefly(sc)
	}
	for _, t := range q.answered {
		if t.status != sc.status && (!t.seeksAdvice || advises(t.status) && advises(sc.status)) &&
			slices.EqualFunc(t.traits, sc.traits, trait.equals) && !tellApart(t.statusTests, sc.status, t.status) {
			t.scenario = sc
			q.noteTests(t)
			return t
		}
	}
	t := q.tryBriefly(sc)
	q.answered = append(q.answered, t)
	return t
}
