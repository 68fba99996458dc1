package refusal

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/walk"
)

// A reply gathers the refusals that one handler writes. The Hits of a state that has
// written one is its number, counted from 1.
type reply struct {
	walk.Hooks
	*walk.Locator
	handler *sketch.Func

	refusals []*refusal
	sets     trace.Refusal // the headers that it sets anywhere
}

type refusal struct {
	trace.Refusal
	in       *sketch.Instr
	deferred bool // its status is written once the handler is done
}

// Follows follows the helpers that may write to the reply.
func (r *reply) Follows(c *interp.Call) bool {
	switch fn := c.Code; {
	case c.In.Kind == sketch.Go, !r.R.CanFollow(c):
		return false
	case fn.Package().Provenance == sketch.Model:
		return true
	case c.Env != nil:
		return walk.ClosureMatters(c)
	default:
		return r.R.IsWithinReach(c) && fn.Traits.Has(sketch.Answers|sketch.HTTP) && !fn.Traits.Has(sketch.Remote)
	}
}

func (r *reply) Leaf(c *interp.Call, back []*interp.State) []*interp.State {
	back = r.Hooks.Leaf(c, back)
	r.noteCall(c)
	return back
}

// Store notes a header that is set as an entry of a map.
func (r *reply) Store(st *interp.State, fr *interp.Frame, dst *sketch.Expr, _ *interp.Value) {
	if dst.Op == sketch.Index {
		r.R.StoreEntry(st, interp.Point{Frame: fr, At: fr.Instr().At}, r.R.Eval(st, fr, dst.X), r.R.Eval(st, fr, dst.Y))
		r.noteHeader(st)
	}
}

// noteCall is told of a call that has been made.
func (r *reply) noteCall(c *interp.Call) {
	for e := range c.Log.Backward() {
		if e.At != c.At() {
			return
		}
		if e.Kind == trace.Refuse {
			r.refuse(c, e.Value.IsTrue())
			return
		}
		if e.Kind == trace.SetHeader {
			r.noteHeader(c.State)
			return
		}
	}
}

func (r *reply) refuse(c *interp.Call, busy bool) {
	in, fr := c.In, c.Frame
	for fr != nil && (fr.Fn.Outermost() != r.handler || in.Mark&sketch.Refusal == 0) {
		in, fr = fr.Call, fr.Caller
	}
	if fr == nil {
		return
	}
	i := slices.IndexFunc(r.refusals, func(old *refusal) bool { return old.in == in })
	if i < 0 {
		i = len(r.refusals)
		r.refusals = append(r.refusals, &refusal{trace.Refusal{Pos: in.Extent().Pos, End: in.Extent().End, Busy: busy}, in, known.DefersStatus(c.Callee.Name)})
	}
	for e := range c.Log.Backward() {
		if e.Kind == trace.SetHeader {
			addHeader(&r.refusals[i].Refusal, e.Text)
		}
	}
	// A framework that returns the answer writes it later.
	if c.ResultType(0).Shape != sketch.PointerShape || c.Callee.Method {
		c.Hits = i + 1
	}
}

func addHeader(refusal *trace.Refusal, name string) {
	if name == "" {
		refusal.OpenHeaders = true
	} else if !slices.Contains(refusal.Headers, name) {
		refusal.Headers = append(refusal.Headers, name)
	}
}

// noteHeader is told of a state whose latest event may be the setting of a header.
func (r *reply) noteHeader(st *interp.State) {
	e := st.Log
	if e == nil || e.Kind != trace.SetHeader {
		return
	}
	addHeader(&r.sets, e.Text)
	if st.Hits == 0 || st.Hits > len(r.refusals) || e.Text == "" {
		return
	}
	refusal, at := r.refusals[st.Hits-1], r.Locate(e.At)
	if refusal.deferred {
		addHeader(&refusal.Refusal, e.Text)
	} else if !slices.ContainsFunc(refusal.Late, func(old trace.Event) bool { return old.At == at }) {
		refusal.Late = append(refusal.Late, trace.Event{Kind: trace.SetHeader, At: at, Text: e.Text})
	}
}
