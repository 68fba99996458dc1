package explore

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

func (q *inquiry) failureOf(t *trial) retry.Failure {
	f := retry.Failure{Status: t.status, Class: classOf(t.traits)}
	if q.op.timesOut {
		f.Class = retry.Timeout
	}
	for _, tr := range t.traits {
		f.Delegated = f.Delegated || tr.hook
		f.OwnError = f.OwnError || tr.own
		if t.status != 0 && tr.exact && int(tr.code.lo) == t.status {
			// The body repeats the status.
			f.Named, f.Test, f.Own = true, q.place(tr.at), q.isOwnTest(tr.at)
			continue
		}
		f.Narrowed = f.Narrowed || t.status != 0 || f.Named
		if !tr.exact || t.status != 0 {
			continue
		}
		if tr.code.typeName() == known.GRPCCodeType {
			f.Code = known.GRPCCode(int64(tr.code.lo))
		} else if tr.code.lo >= 400 && tr.code.lo < 600 {
			f.Status, f.Class = int(tr.code.lo), retry.AnyError
		} else {
			f.Narrowed = f.Narrowed || f.Class == retry.Particular // by a code of the server's own
			continue
		}
		f.Named, f.Test, f.Own, f.Listed = true, q.place(tr.at), q.isOwnTest(tr.at), tr.code.from.has(isListed)
	}
	// A helper may have asked code that is out of sight.
	f.Delegated = f.Delegated || t.askedHook || slices.ContainsFunc(t.attempts[1].marks, func(k mark) bool {
		return k.ways != bothWays && k.test.from.has(fromHook) && k.test.from.has(fromStatus) && !q.isOwn(k.at.frame)
	})
	// Only a caller that sets no such hook goes round with no wait.
	f.Delegated = f.Delegated || t.hookWaits && len(t.attempts[1].waits) == 0
	f.Delegated = f.Delegated || q.loop.frame.pkg.Path == models.Unlisted && marksErrors(q.fn, q.d.Library)
	if t.status == 0 {
		return f
	}
	f.Sifted = t.readsMessage || slices.ContainsFunc(t.exits, func(k mark) bool { return k.test.from.has(fromContent) })
	if f.Class == retry.Particular || f.Class == retry.Transient {
		f.Class = retry.AnyError
	}
	success := max(q.success.status, http.StatusOK)
	if q.op.handshake {
		success = http.StatusSwitchingProtocols
	}
	for _, test := range t.statusTests {
		named := test.names(t.status) && !q.isClientsTest(test.at)
		if named || !f.Named && test.passes(t.status) != test.passes(success) && (!f.Own || q.isOwnTest(test.at)) {
			f.Named, f.Test, f.Own, f.Listed = named, q.place(test.at), q.isOwnTest(test.at), test.listed
		}
	}
	return f
}

// marksErrors reports whether fn has a retry library wrap an error, which is how
// such libraries are told to give up, or to go on.
func marksErrors(fn *sketch.Func, library string) bool {
	return anyCall(fn, func(fn *sketch.Func, in *sketch.Instr) bool {
		pkg := fn.Package()
		return pkg.Callees[in.Callee].Path == library &&
			slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return pkg.Types[e.Type].Shape == sketch.ErrorShape })
	})
}

// isClientsTest reports whether a test is a retry condition of a client that the
// site only sends through.
func (q *inquiry) isClientsTest(at spot) bool {
	client := q.op.frame.pkg
	for fr := at.frame; fr != nil && client.Model() && q.loop.frame.pkg != client; fr = fr.caller {
		if fr.pkg == client {
			return true
		}
	}
	return false
}

// isOwnTest reports whether a test stands in the site, or in a library that the
// site calls.
func (q *inquiry) isOwnTest(at spot) bool {
	fr := at.frame
	for fr.pkg.Model() && fr.caller != nil && fr != q.loop.frame {
		fr = fr.caller
	}
	return fr.pkg.Model() || fr == q.frame || fr.env != nil && q.isOwn(fr) || q.client != nil
}

// classOf returns the family of the errors that pass the tests. The last test
// is the most telling.
func classOf(traits []trait) retry.Class {
	class := retry.AnyError
	for _, tr := range slices.Backward(traits) {
		if !tr.hook && (class == retry.AnyError || class == retry.Particular) {
			class = tr.class
		}
	}
	return class
}

// classified returns a trait that is ready to be part of a scenario.
func (x *explorer) classified(tr trait) trait {
	label := tr.label
	if tr.code != nil && tr.code.typeName() == known.GRPCCodeType {
		label = known.GRPCCode(int64(tr.code.lo))
	} else if tr.code != nil && !tr.exact {
		label = "transient"
	}
	class, ok := x.classes[label]
	if !ok {
		class = known.ClassOf(label)
		x.classes[label] = class
	}
	tr.class = class
	return tr
}

// describeChanges works out what a path does to make the next attempt differ.
func (q *inquiry) describeChanges(p *retry.Path, t *trial) {
	lead, gap, f := t.attempts[0], t.attempts[1], p.Failure
	extra := slices.ContainsFunc(gap.others, func(op *operation) bool { return !slices.Contains(lead.others, op) })
	// The site knows what went wrong, so whatever it does is taken for the cure.
	refused := f.Status >= http.StatusMultipleChoices && f.Status < http.StatusInternalServerError && f.Status != http.StatusTooManyRequests
	diagnosed := refused && f.Named || f.Narrowed && extra || f.Code == "Unauthenticated" ||
		f.Status == 0 && (f.Class == retry.Particular && f.Code == "" || f.Class == retry.Stale)

	p.Traced, p.FailsOver = gap.traced, t.variesWithin
	p.LooksUp = len(gap.others) > 0 && slices.ContainsFunc(gap.marks, func(k mark) bool {
		return k.test.from.has(fromAnswer) && k.ways != bothWays && q.isOwn(k.at.frame)
	})
	p.Rereads = gap.change.kind() == rereadAttempt || diagnosed && len(gap.others) > 0 && !extra ||
		f.Class == retry.Conflict && passesFunc(q.op.frame.fn, q.op.in) // a transaction runs from its start
	switch {
	case gap.change.kind() == correctedAttempt, gap.picked,
		diagnosed && (gap.acted && !lead.acted || gap.change.headers),
		f.Named && f.Status == http.StatusUnauthorized && gap.acted:
		p.Corrective = true
	case extra && !p.LooksUp && (diagnosed || f.Status == 0 || q.kind != retry.Retry):
		p.Corrective = true // it signs in, or connects again
	case q.kind != retry.Retry && len(gap.others) > 0 && len(lead.others) > 0 && f.Status != http.StatusTooManyRequests:
		p.Corrective = true // it starts over after a session that had worked
	case q.isRunPerItem():
		p.Corrective = true // each round takes the items that are left
	case q.op.hook != nil && slices.ContainsFunc(t.traits, q.isOwnSentinel):
		p.Corrective = true // the callback asks to be run again
	}
}

// isRunPerItem reports whether each round runs the operation for each of some items.
func (q *inquiry) isRunPerItem() bool {
	return slices.ContainsFunc(q.op.loops, func(l *loop) bool {
		return l.isOverItems() && (l.frame == q.frame || l.frame == q.loop.frame && l.pc > q.loop.pc)
	})
}

func (q *inquiry) isOwnSentinel(tr trait) bool {
	return strings.HasPrefix(tr.label, path.Base(q.frame.pkg.Path)+".Err")
}
