package effect

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// putBackField holds the item that a failed round has sent on a channel.
const putBackField = interp.Hidden + "put back"

// stopSignal is what taking a channel of which nothing is known tells.
var stopSignal = &value{Kind: interp.Done, From: origin.Cancel}

// noneReady is the test of a select that gives up by default, as on a spent budget of retries.
var noneReady = &value{Kind: interp.Bool, From: origin.Unseen}

// FreshTimeout is the test of a timeout that starts anew in each round.
var FreshTimeout = &value{Kind: interp.Bool, Known: true, Born: 1}

// Send makes a send, or with no value closes the channel.
func (w *World) Send(st *state, at point, ch, v *value) {
	st.Note(trace.Log, at)
	switch {
	case v == nil:
	case w.AfterFailure(st) && w.Peek(st, ch, putBackField) != nil && v.From.Has(origin.Item):
		w.Poke(st, ch, putBackField, v) // the work goes back to where it came from
	default:
		w.Share(st, v)
	}
}

// An option is a case of a select that can be taken.
type option struct {
	*sketch.Case
	channel *value
	signal  *value // what taking it tells, if it may be the way out
	item    *value // what it yields, if that is known

	waits  bool
	kind   trace.WaitKind
	length *value
}

// Select runs a Select.
func (w *World) Select(f *interp.Flow, in *sketch.Instr, st *state) {
	fr, blocks := f.Frame, in.Target == 0
	options := make([]option, 0, 4)
	for i := range in.Cases {
		if o, ok := w.optionOf(st, fr, &in.Cases[i], len(in.Cases) == 1 && blocks); ok {
			options = append(options, o)
		}
	}
	ended := slices.IndexFunc(options, func(o option) bool {
		truth, _ := st.Fact(o.channel.Sym)
		return o.channel.Kind == interp.Done && o.signal != nil && (truth || w.hasEnded(st))
	})
	if ended >= 0 && (len(in.Cases) > 1 || !blocks) {
		st.Cause = st.Branches(point{Frame: fr, At: options[ended].At}, options[ended].signal, true)
		f.Send(options[ended].Target, st)
		return
	}
	options = withoutLateTimers(st, fr, options, blocks)

	take := func(taken *sketch.Case) *state {
		next := st.Clone()
		next.Cause = nil
		if !blocks && fr.Fn.LeavesLoop(fr.PC, in.Target) {
			next.Record(Fork(point{Frame: fr, At: in.At}, noneReady, taken == nil))
		}
		for _, o := range options {
			if o.signal != nil && (len(options) > 1 || !blocks) {
				if e := next.Record(Fork(point{Frame: fr, At: o.At}, o.signal, o.Case == taken)); o.Case == taken {
					next.Cause = e
				}
			}
		}
		return next
	}
	for _, o := range options {
		next := take(o.Case)
		w.communicate(next, fr, o, blocks)
		f.Send(o.Target, next)
	}
	if !blocks {
		next := take(nil)
		if w.Serving && slices.ContainsFunc(in.Cases, func(c sketch.Case) bool { return c.Sent != nil }) {
			w.Poke(next, replyHeader, busyField, interp.True)
		}
		f.Send(in.Target, next)
	}
	interp.Release(st)
}

// Forked is the N of a Branch event whose test could have gone either way.
const Forked = 1

// Guards marks a Branch event one of whose ways is sure to end the repeating.
const Guards = 8

// Fork returns the event of a test that could have gone either way.
func Fork(at point, test *value, truth bool) interp.Event {
	return interp.Event{Kind: trace.Branch, At: at, Value: test, Ways: trace.WayOf(truth), N: Forked}
}

func (w *World) optionOf(st *state, fr *interp.Frame, c *sketch.Case, alone bool) (option, bool) {
	ch := w.Eval(st, fr, c.Chan)
	if c.Sent != nil {
		return option{Case: c, channel: ch, item: w.Eval(st, fr, c.Sent)}, true
	}
	o := option{Case: c, channel: ch, waits: true, kind: trace.Signal, length: Indefinite}
	switch putBack := w.Peek(st, ch, putBackField); {
	case ch.IsNil():
		return o, false
	case putBack != nil && !putBack.IsNil():
		o.item, o.waits = putBack, false
	case ch.Kind == interp.Done:
		o.signal, o.waits = w.Ending(ch.Inner), alone
		return o, o.signal != nil && !w.Lasting || alone
	case ch.Kind == interp.Timer:
		o.kind, o.length = trace.Timer, ch.Inner
		if w.IsOld(ch) && !ch.Is.Has(interp.Ticker) {
			o.signal = &value{Kind: interp.Timer, From: origin.Clock, Inner: ch.Inner}
		}
		hasFired, _ := st.Fact(ch.Sym) // and so stays silent until it is reset
		return o, !hasFired
	case fr.TypeOf(fr.TypeOf(c.Chan.Type).Elem).Shape == sketch.TimeShape:
		o.kind, o.length = trace.Timer, w.Derive(interp.DurationType, symClock, ch)
		o.signal = &value{Kind: interp.Timer, From: origin.Clock}
	default:
		o.signal = stopSignal
	}
	return o, true
}

// withoutLateTimers drops the timers that start with the select and cannot be
// the first to fire.
func withoutLateTimers(st *state, fr *interp.Frame, options []option, blocks bool) []option {
	isDue := func(o option) bool { return o.channel.Kind == interp.Timer && o.signal == nil }
	if !slices.ContainsFunc(options, isDue) {
		return options
	}
	all := slices.Clone(options)
	return slices.DeleteFunc(options, func(o option) bool {
		if !isDue(o) || o.channel.Is.Has(interp.Ticker) {
			return false
		}
		isSooner := func(other option) bool { return isDue(other) && other.length.Known && other.length.Hi < o.length.Lo }
		late := !blocks || o.length.Known && slices.ContainsFunc(all, isSooner)
		if late && fr.Fn.LeavesLoop(fr.PC, o.Target) {
			st.Branches(point{Frame: fr, At: o.At}, FreshTimeout, false).N = Guards
		}
		return late
	})
}

// communicate takes an option.
func (w *World) communicate(st *state, fr *interp.Frame, o option, blocks bool) {
	at := point{Frame: fr, At: o.At}
	if o.Sent != nil {
		w.Send(st, at, o.channel, o.item)
		return
	}
	if o.waits && blocks && o.channel.Is.Has(interp.Ticker) {
		st.Waits(trace.Tick, at, o.length)
	} else if o.waits && blocks {
		st.Waits(o.kind, at, o.length)
	}
	switch ch := o.channel; {
	case ch.Kind == interp.Done:
		st.Learn(ch.Sym, true, false)
	case ch.Kind == interp.Timer && !ch.Is.Has(interp.Ticker|interp.Either):
		st.Learn(ch.Sym, true, true)
	case ch.Kind == interp.Unknown && len(o.Dst) > 0 && w.Trying && !st.Hit:
		w.Poke(st, ch, putBackField, interp.NilValue)
	}
	for i, dst := range o.Dst {
		w.Store(st, fr, dst, w.received(st, fr, o, i))
	}
}

// received returns the value that a receive gives its destination i.
func (w *World) received(st *state, fr *interp.Frame, o option, i int) *value {
	t, id := fr.TypeOf(o.Dst[i].Type), fr.Here().With(w.Tick).With(interp.Sym(o.Target)).With(interp.Sym(i))
	switch {
	case o.item != nil && i == 0:
		return o.item
	case o.kind == trace.Timer && i == 0:
		return w.clockReading()
	case o.channel.Kind == interp.Done && i == 1:
		return interp.False
	case o.item != nil, o.kind == trace.Timer && !o.channel.From.Has(origin.Unseen): // a library may close its channel
		return interp.True
	case i == 1, t.Shape == sketch.BoolShape:
		return w.UnknownOf(t, id, origin.Shared)
	case t.Shape == sketch.ErrorShape && w.Trying && !w.Fails:
		return interp.NilValue
	}
	// A struct with no name is mostly struct{}, a mere token.
	isJob := t.Shape == sketch.StringShape || t.Shape == sketch.StructShape && t.Name != "" || t.Shape == sketch.PointerShape || t.Shape == sketch.SliceShape
	if isJob && o.Dst[i].Op != sketch.Unknown && !st.Hit {
		st.Note(trace.Take, point{Frame: fr, At: o.At})
	}
	return w.UnknownOf(t, id, origin.Item|origin.Shared)
}
