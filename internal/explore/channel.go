package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

func (st *state) wait(kind retry.WaitKind, at spot, length *value) {
	const most = 16
	if len(st.trail.waits) < most {
		st.trail.waits = add(st.trail.waits, wait{kind: kind, at: at, length: length})
	}
}

// indefinite is the length of a wait for an event.
var indefinite = &value{sym: 30}

// event is the signal of a channel of which nothing is known.
var event = &value{kind: done, from: fromCancel}

// isOld reports whether a clock reading, a timer or a deadline dates from
// before the present round of the site.
func (m *machine) isOld(v *value) bool { return v.born != 0 && v.born < m.now }

// ending returns a test for the end of a context, or nil if it never ends.
// A timeout that starts anew in each round is no end to the rounds.
func (m *machine) ending(ctx *value) *value {
	end := m.newValue(done, endOf(ctx), ctx.from&fromCancel)
	if ctx.kind != context {
		end.from = fromCancel
	} else if ctx.from.has(fromClock) && (m.isOld(ctx) || m.trial == nil) {
		end.from, end.inner = end.from|fromClock, ctx.inner
	}
	if end.from == 0 {
		return nil
	}
	return end
}

// An option is a case of a select that can be taken.
type option struct {
	*sketch.Case
	channel *value
	signal  *value // what taking it tells, if it may be the way out
	waits   bool
	kind    retry.WaitKind
	length  *value
}

// choose runs a Select.
func (m *machine) choose(f *flow, in *sketch.Instr, st *state) {
	fr, blocks := f.frame, in.Target == 0
	options := make([]option, 0, 4)
	for i := range in.Cases {
		if o, ok := m.optionOf(st, fr, &in.Cases[i], len(in.Cases) == 1 && blocks); ok {
			options = append(options, o)
		}
	}
	ended := slices.IndexFunc(options, func(o option) bool {
		truth, _ := st.assumption(o.channel.sym)
		return o.channel.kind == done && (truth || m.trial != nil && m.trial.cancelled && st.attempts > 0)
	})
	if ended >= 0 && (len(in.Cases) > 1 || !blocks) {
		f.send(options[ended].Target, st)
		return
	}
	options = withoutLateTimers(options, blocks)

	take := func(taken *sketch.Case) *state {
		next := st.clone()
		var cause *mark
		for _, o := range options {
			if o.signal != nil && (len(options) > 1 || !blocks) {
				if next.mark(spot{fr, o.At}, o.signal, o.Case == taken); o.Case == taken {
					cause = next.cause
				}
			}
		}
		next.cause = cause
		return next
	}
	for _, o := range options {
		next := take(o.Case)
		if o.waits && blocks {
			next.wait(o.kind, spot{fr, o.At}, o.length)
		}
		if o.channel.kind == done {
			next.assume(o.channel.sym, true, false)
		}
		if o.channel.kind == timer && !o.channel.from.has(isTicker|isEither) {
			next.assume(o.channel.sym, true, true)
		}
		m.receive(next, fr, o)
		f.send(o.Target, next)
	}
	if !blocks {
		next := take(nil)
		m.reply.noteDefault(next, in)
		f.send(in.Target, next)
	}
	release(st)
}

func (m *machine) optionOf(st *state, fr *frame, c *sketch.Case, alone bool) (option, bool) {
	if c.Chan == nil {
		return option{Case: c, channel: indefinite}, true
	}
	ch := m.eval(st, fr, c.Chan)
	o := option{Case: c, channel: ch, waits: true, kind: retry.Event, length: indefinite}
	switch {
	case ch.kind == null:
		return o, false
	case ch.kind == done:
		o.signal, o.waits = m.ending(ch.inner), alone
		return o, o.signal != nil || alone
	case ch.kind == timer && st.hasFired(ch):
		return o, false
	case ch.kind == timer:
		o.kind, o.length = retry.Timer, ch.inner
		if m.isOld(ch) && !ch.from.has(isTicker) {
			o.signal = &value{kind: timer, from: fromClock, inner: ch.inner}
		}
	case fr.typeOf(fr.typeOf(c.Chan.Type).Elem).Shape == sketch.TimeShape:
		o.kind, o.length = retry.Timer, m.derive(durationType, 32, ch)
		o.signal = &value{kind: timer, from: fromClock}
	default:
		o.signal = event
	}
	return o, true
}

// hasFired reports whether a timer has been received from, and so stays silent
// until it is reset.
func (st *state) hasFired(timer *value) bool {
	fired, _ := st.assumption(timer.sym)
	return fired
}

// withoutLateTimers drops the timers that start with the select and cannot be
// the first to fire.
func withoutLateTimers(options []option, blocks bool) []option {
	fresh := func(o option) bool { return o.channel.kind == timer && o.signal == nil }
	if !slices.ContainsFunc(options, fresh) {
		return options
	}
	all := slices.Clone(options)
	return slices.DeleteFunc(options, func(o option) bool {
		if !fresh(o) || o.channel.from.has(isTicker) {
			return false
		}
		return !blocks || o.length.known && slices.ContainsFunc(all, func(other option) bool {
			return fresh(other) && other.length.known && other.length.hi < o.length.lo
		})
	})
}

func (m *machine) receive(st *state, fr *frame, o option) {
	id := fr.here().with(m.tick).with(sym(o.Target))
	for i, dst := range o.Dst {
		t := fr.typeOf(dst.Type)
		v := m.unknownOf(t, id.with(sym(i)), fromItem|fromShared)
		switch {
		case o.kind == retry.Timer && i == 0:
			v = m.clockReading()
		case o.kind == retry.Timer && !o.channel.from.has(fromHook): // a library may close its channel
			v = trueValue
		case i == 1, t.Shape == sketch.BoolShape:
			v.from = fromShared
		case t.Shape == sketch.ErrorShape && m.trial != nil && m.trial.willSucceed():
			v = nilValue
		}
		isJob := i == 0 && dst.Op != sketch.Unknown && (t.Shape == sketch.PointerShape || t.Shape == sketch.SliceShape || t.Shape == sketch.StringShape)
		st.trail.movedOn = st.trail.movedOn || isJob && m.trial.isSubject(fr) && st.inRound == 0
		m.store(st, fr, dst, v)
	}
}
