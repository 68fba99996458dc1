package explore

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/delay"
	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file turns what the machine keeps into the data of package trace, which
// outlives the machine.

func (s *study) traceOf(t *trial) *trace.Trace {
	result := &trace.Trace{Ended: len(t.states) == 0, Idle: s.eventsOf(t, t.idle, true)}
	for i, a := range t.attempts {
		attempt := trace.Attempt{Before: s.eventsOf(t, a.log, i < fewAttempts), Change: a.change, Leaks: a.leaks}
		if a.sent != nil && i < 2 {
			attempt.Request = s.requestOf(a.sent)
		}
		result.Attempts = append(result.Attempts, attempt)
	}
	for _, e := range t.exits {
		exit := trace.Exit{After: e.after, Events: s.eventsOf(t, e.log, e.after <= 1 || e.after == len(t.attempts) || len(e.returns) > 0), Fatal: e.fatal}
		if e.cause != nil {
			cause := s.eventOf(t, e.cause)
			exit.Cause = &cause
		}
		for _, st := range e.returns {
			exit.Returns = append(exit.Returns, s.returnOf(t, st))
		}
		result.Exits = append(result.Exits, exit)
	}
	return result
}

// eventsOf returns a log in order. Unless whole, it keeps only what differs from round
// to round: the waits, and the tests that may end the retrying.
func (s *study) eventsOf(t *trial, log *interp.Event, whole bool) []trace.Event {
	events := s.scratch[:0]
	tries, mayTry := 0, false
	for e := range log.Backward() {
		if e.Kind == trace.Try && !e.Maybe {
			tries++
		}
		mayTry = mayTry || e.Kind == trace.Try
		mayEnd := e.Kind == trace.Branch && (e.N&effect.Forked != 0 || e.Value.Inner != nil)
		if whole || mayEnd || e.Kind == trace.Wait || e.Kind == trace.Turn || e.Kind == trace.Take || e.Kind == trace.Grow {
			event := s.eventOf(t, e)
			event.Inner = tries > 0 && e.Kind != trace.Try || mayTry && e.Kind == trace.Wait && !t.own(e.At.Frame)
			events = append(events, event)
		}
	}
	s.scratch, events = events, slices.Clone(events)
	slices.Reverse(events)
	s.markWorkings(t, log, events)
	return events
}

// markWorkings marks as inner the waits deep inside the operation, such as a client's
// rate limiter, if the site has waits besides.
func (s *study) markWorkings(t *trial, log *interp.Event, events []trace.Event) {
	deep := t.op.frame
	for deep != nil && deep.Depth > t.loop.Frame.Depth+1 {
		deep = deep.Caller
	}
	if deep == nil || deep.Depth <= t.loop.Frame.Depth {
		return
	}
	var within []*trace.Location
	hasOthers := false
	for e := range log.Backward() {
		if e.Kind != trace.Wait {
			continue
		}
		if hasOthers = hasOthers || !e.At.Frame.IsUnder(deep); e.At.Frame != deep && e.At.Frame.IsUnder(deep) {
			within = append(within, s.Locate(e.At))
		}
	}
	for i, e := range events {
		events[i].Inner = e.Inner || hasOthers && e.Kind == trace.Wait && slices.Contains(within, e.At)
	}
}

func (s *study) eventOf(t *trial, e *interp.Event) trace.Event {
	event := trace.Event{Kind: e.Kind, At: s.Locate(e.At), Maybe: e.Maybe, Text: e.Text, Ways: e.Ways, Wait: e.Wait}
	if e.Value != nil && e.Kind != trace.Try {
		event.Value = s.valueOf(e.Value)
	}
	switch e.Kind {
	case trace.Branch:
		event.Negated = e.N&negated != 0
		event.Guards = e.N&effect.Guards != 0
		if event.Value.Known = e.N&effect.Forked == 0; e.N&ordering != 0 && event.Value.Shape == trace.Test {
			event.Value.Shape = trace.Limit
		}
	case trace.Compare:
		event.Status = t.statusTests[e.N]
	case trace.Inner, trace.Try:
		event.Count = e.N
	}
	return event
}

func (s *study) valueOf(v *value) trace.Value {
	result := trace.Value{From: v.From, Known: v.Known, Min: v.Lo, Max: v.Hi, Name: v.Name, ID: uint64(v.Sym), Via: uint64(v.Via), Slip: s.slipOf(v)}
	isTest := true
	switch {
	case v.Kind == interp.Done:
		result.Shape = trace.Done
	case v.Kind == interp.Timer:
		result.Shape = trace.Alarm
	case v.Is.Has(interp.Verdict):
		result.Shape = trace.Verdict
	case v.Kind == interp.Bool && v.Born != 0 && v.Inner == nil && (v == effect.FreshTimeout || v.Born >= s.firstNow && v.Type == nil):
		result.Shape = trace.Fresh
	case v.Kind == interp.Bool:
		result.Shape = trace.Test
	case v.IsNil():
		result.Shape, isTest = trace.Nil, false
	case v.Kind == interp.Number:
		result.Shape, isTest = trace.Number, false
	case v.IsError(), s.IsErrorObject(v):
		result.Shape, isTest = trace.Error, false
	default:
		isTest = false
	}
	if d := v.Inner; isTest && d != nil {
		result.Distance = &trace.Value{Shape: trace.Number, Known: d.Known, Min: d.Lo, Max: d.Hi, Name: d.Name}
	}
	return result
}

func (s *study) slipOf(v *value) *trace.Slip {
	slip := v.Slip()
	if slip == nil {
		return nil
	}
	located, fn := s.LocateSlip(slip), slip.At.Frame.Fn
	located.InDelay = !located.At.Own && delay.IsDelay(fn)
	if located.InDelay && located.At.Code == trace.Project {
		located.Reported = slices.ContainsFunc(s.explorer.of(fn.Package()).delays.SlipsIn(fn.Outermost()), func(own trace.Slip) bool { return own.Kind == slip.Kind })
	}
	return located
}

func (s *study) requestOf(sent *effect.Sending) *trace.Request {
	r := &trace.Request{URL: sent.URL.Visible(), AnyMethod: sent.Method == effect.AnyMethod, Stream: sent.Stream, OpenHeaders: sent.OpenHeaders}
	if sent.Method.Known && !r.AnyMethod {
		r.Method = sent.Method.Text
	}
	if r.Method != http.MethodGet {
		r.Drained, r.Closed = sent.Spent && !sent.Exposed, sent.Closed
	}
	for i, p := range slices.Concat(sent.Headers, sent.Parts) {
		f := trace.Field{Name: p.Name, Header: i < len(sent.Headers)}
		if v := p.Value; v != nil {
			f.Value = trace.Value{From: v.From, ID: uint64(v.Sym), Known: v.Known && v.Kind == interp.Text}
			if f.Text = v.Text; v.Made() != nil {
				f.Made = s.Locate(*v.Made())
			}
		}
		r.Fields = append(r.Fields, f)
	}
	return r
}

func (s *study) outcomeOf(o outcome) trace.Outcome {
	result := trace.Outcome{Succeeds: o.succeeds}
	if o.status != 0 {
		result.Statuses = []int{o.status}
	}
	for _, c := range o.conditions {
		c.At = s.Locate(c.at)
		result.Conditions = append(result.Conditions, c.Condition)
	}
	return result
}

// describe returns what is known of an operation before it is tried.
func (s *study) describe(op *operation) *trace.Operation {
	d := op.Operation
	d.At, d.StatusOnly = s.Locate(op.at()), op.usesOnlyStatus()
	d.PerItem = slices.ContainsFunc(op.loops, func(l *interp.Loop) bool {
		return l != s.loop && l.OverItems() && (l.Frame == s.Frame || l.Frame == s.loop.Frame && l.PC > s.loop.PC)
	})
	if top := op.callIn(s.Frame); top != nil && top != s.In && top.Kind == sketch.Call {
		d.TriedBefore = slices.Contains(s.Tried, s.Frame.Pkg.Callees[top.Callee].Name)
	}
	for fr, in := op.frame, op.in; fr != nil; fr, in = fr.Caller, fr.Call {
		d.Idempotent = d.Idempotent || fr.Fn.Outermost().Idempotent || in != nil && in.Mark&sketch.Idempotent != 0
	}
	d.ExpectsConflict = op.HTTP && scan.AnyExpr(s.Fn.Outermost(), func(e *sketch.Expr) bool { return e.Op == sketch.Int && e.N == http.StatusConflict })
	// A function deep in the project is named by the call that the reader sees in the site.
	if op.code != nil && !op.HTTP && op.code.Package().Provenance == sketch.Project {
		for fr := op.frame; fr.Caller != nil && !s.isOwn(fr); fr = fr.Caller {
			if fr.Call.Kind == sketch.Call && fr.Call.X == nil {
				d.Name = effect.NameOf(&call{Frame: fr.Caller, In: fr.Call, Callee: s.CalleeIn(fr.Caller, fr.Call.Callee)})
			}
		}
	}
	if s.loop.Head != nil && s.loop.Frame == s.Frame {
		d.NamesCancellation = slices.ContainsFunc(s.loop.Code(), scan.NamesCancellation)
		d.Deadline = s.deadlineInLoop()
	}
	return &d
}

// deadlineInLoop returns where the site's loop uses a context that has had a deadline from the start, or nil.
func (s *study) deadlineInLoop() *trace.Location {
	for _, in := range s.loop.Code() {
		for _, e := range in.Src {
			if e.Op != sketch.Local || e.Up > 0 || s.Frame.TypeOf(e.Type).Shape != sketch.ContextShape || s.Fn.Vars[e.N].First >= s.loop.PC {
				continue
			}
			if ctx := s.Var(s.entry, s.Frame, int(e.N)); ctx != nil && ctx.From.Has(origin.Clock) {
				return s.Locate(point{Frame: s.Frame, At: in.At})
			}
		}
	}
	return nil
}

// usesOnlyStatus reports whether nothing but the status of the response is
// used, by the function that sends the request or by one that it is returned to.
func (op *operation) usesOnlyStatus() bool {
	fr, in := op.frame, op.in
	for ; in.Mark&sketch.StatusOnly == 0; fr, in = fr.Caller, fr.Call {
		if fr.Call == nil || !op.HTTP || !scan.OnlyReturns(fr.Fn, in) {
			return false
		}
	}
	return true
}
