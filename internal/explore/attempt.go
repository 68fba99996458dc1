package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file records an attempt, and how its inputs differ from those of the one before.

// An attempt is a trace.Attempt as the machine keeps it.
type attempt struct {
	log    *interp.Event
	change trace.Change
	sent   *effect.Sending
	leaks  bool
	inputs []*value // on all the paths that make it
}

// attempt records one run of the operation on trial.
func (r *runner) attempt(c *call, sent *effect.Sending) {
	t, st := r.trial, c.State
	t.hits++
	inputs := r.ListOf(r.inputsOf(c, sent)...)
	var change trace.Change
	if st.Hits > 0 {
		change = changeBetween(t.inputsBefore(st), inputs.Items(), st.Hit)
	}
	if change.From.Has(origin.Random) && hasRandomAddress(c) {
		change.From, change.Some = change.From|origin.Pick, true
	}
	try := interp.Event{Kind: trace.Try, At: c.At(), Value: inputs}
	if st.Hit {
		if change.Some {
			try.N = 1
		}
		st.Record(try)
		return
	}
	if ctx := r.ContextIn(c); ctx != nil {
		t.context, t.hasContext = r.Ending(ctx), true
	} else if sent != nil && !sent.Stream {
		t.context, t.hasContext = r.Ending(cmp.Or(sent.Context, sent.URL)), true
	}
	t.record(r.Machine, st.Hits, attempt{st.Log, change, sent, r.Leaks(st), slices.Clip(inputs.Items())})
	st.Hits, st.Hit, st.Log, st.Cause = st.Hits+1, true, nil, nil
	st.Record(try)
}

// record adds attempt i+1 to a trial, or joins it with that of another path.
func (t *trial) record(m *interp.Machine, i int, a attempt) {
	if i >= len(t.attempts) {
		t.attempts = append(t.attempts, a)
		return
	}
	old := &t.attempts[i]
	old.inputs = append(old.inputs, a.inputs...)
	old.log, old.leaks = m.JoinLogs(old.log, a.log), old.leaks && a.leaks
	old.change = trace.Change{From: old.change.From | a.change.From, Some: old.change.Some || a.change.Some, Headers: old.change.Headers || a.change.Headers}
	if s := old.sent; s != nil && a.sent != nil {
		s.Spent, s.Exposed, s.Closed = s.Spent && a.sent.Spent, s.Exposed && a.sent.Exposed, s.Closed && a.sent.Closed
		s.Headers, s.Parts = interp.AddParts(s.Headers, a.sent.Headers), interp.AddParts(s.Parts, a.sent.Parts)
	}
}

// inputsBefore returns the inputs that are not new to a state. A test of a setting may
// go another way in each round, which is no change, so those of other paths count too.
func (t *trial) inputsBefore(st *state) []*value {
	inputs := lastInputs(st)
	if !st.Hit && st.Hits <= len(t.attempts) {
		isSetting := func(v *value) bool { return v.From.Has(origin.Setting) && !v.From.Has(origin.Progress) }
		for _, v := range t.attempts[st.Hits-1].inputs {
			if isSetting(v) {
				inputs = append(inputs, v)
			}
		}
	}
	return inputs
}

// lastInputs returns the inputs of the attempts that a state has made in its latest round.
func lastInputs(st *state) (inputs []*value) {
	for e := range st.Log.Backward() {
		if e.Kind == trace.Try {
			inputs = append(inputs, e.Value.Items()...)
		}
	}
	return inputs
}

// hasRandomAddress reports whether a call is about a place that is drawn by lot:
// an address, or a number such as a port.
func hasRandomAddress(c *call) bool {
	return c.Operand(func(v *value) bool {
		isAddress := v.Kind == interp.Text && known.Standard(c.Callee.Path) && c.Callee.Role == known.Remote && strings.HasPrefix(c.Callee.Path, "net")
		return v.From.Has(origin.Random) && (isAddress || v.Kind == interp.Number && !v.IsDuration())
	}) != nil
}

// headerType marks the inputs that are headers.
var headerType = interp.StringType

// inputsOf lists the values that tell one attempt from another.
func (r *runner) inputsOf(c *call, sent *effect.Sending) []*value {
	g := &gatherer{runner: r, call: c, skipsRequest: sent != nil && !sent.Stream}
	if c.Hook != nil {
		g.gather(c.Hook, 0)
	}
	for i, arg := range c.Args {
		if i == 0 && c.Callee.Method {
			g.gather(arg, 1)
		} else {
			g.gather(arg, 0)
		}
	}
	if sent == nil {
		return g.inputs
	}
	// A body is often rebuilt from a copy, which is no change.
	inputs := append(g.inputs, sent.Method, sent.URL, r.NewValue(interp.Unknown, sent.Body.Sym, sent.Body.From&^origin.Pick|origin.Join))
	for _, h := range sent.Headers {
		if from := h.Value.From; from.Has(origin.Item | origin.Failure) {
			inputs = append(inputs, h.Value)
		} else if !from.Has(origin.Counter | origin.Random | origin.Clock) {
			inputs = append(inputs, &value{Sym: h.Value.Sym, Type: headerType, From: from & (origin.Join | origin.Answer)})
		}
	}
	return inputs
}

type gatherer struct {
	*runner
	call         *call
	skipsRequest bool
	inputs       []*value
}

func (g *gatherer) gather(v *value, depth int) {
	const mostInputs, deepest = 64, 3
	if len(g.inputs) >= mostInputs || v.IsNil() || v.Kind >= interp.Func || g.skipsRequest && v.TypeName() == effect.RequestType.Name {
		return
	}
	c, fields := g.call, g.RecordOf(g.call.State, v)
	switch {
	case v.Kind == interp.Pointer:
		if to := g.Pointee(c.State, v); to != nil && to.From.Has(origin.Item) {
			g.inputs = append(g.inputs, to)
		}
	case v.IsDuration() && v.From.Has(origin.Random):
		// A jittered timeout or lease makes no other attempt of it.
	case v.Kind == interp.Number && v.From.Has(origin.Counter|origin.Index) && (depth > 1 || c.Hook != nil || c.Code != nil):
		// The number of the attempt is handed on to be logged.
	case v.Kind != interp.Object && v.Kind != interp.List:
		g.inputs = append(g.inputs, v)
	case fields.Rest != nil && v.Kind == interp.Object:
		g.inputs = append(g.inputs, fields.Rest)
	}
	if depth == deepest {
		return
	}
	for _, item := range v.Items() {
		g.gather(item, depth)
	}
	for _, e := range fields.Entries {
		switch {
		case e.Name == effect.ContentField:
			g.gather(e.Value, depth+1)
		case strings.HasPrefix(e.Name, interp.Hidden):
		case e.Value.Kind == interp.Object && v.Type != nil && v.Type.Embeds && strings.HasSuffix(e.Value.TypeName(), "."+e.Name):
			g.gather(e.Value, depth) // it is embedded
		default:
			g.gather(e.Value, depth+1)
		}
	}
	if v.Kind == interp.Object && v.Inner != nil {
		g.gather(v.Inner, depth+1)
	}
}

func changeBetween(before, after []*value, withinRound bool) (c trace.Change) {
	const perhaps = origin.Join | origin.Shared | origin.Unseen | origin.Index
	for _, v := range after {
		isSameSetting := func(old *value) bool { return old.Name == v.Name && old.Text == v.Text && old.Type == v.Type }
		switch {
		case slices.ContainsFunc(before, func(old *value) bool { return old.Sym == v.Sym }):
		case withinRound && v.From.Has(origin.Index):
			c.From, c.Some = c.From|origin.Item, true
		case v.From.Has(perhaps) && !v.From.Has(origin.Progress|origin.Random):
			// It may differ, but nothing in the round has made it so.
		case !v.Known && v.From == origin.Setting && slices.ContainsFunc(before, isSameSetting):
		case v.Type == headerType && v.Kind == interp.Unknown:
			c.Headers = true
		default:
			c.From |= v.From
			c.Some = c.Some || v.From.Has(origin.Item|origin.Pick|origin.Failure) || !v.From.Has(origin.Random|origin.Clock)
		}
	}
	return c
}
