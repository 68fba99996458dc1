package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

// discover runs the candidate with every operation succeeding. It settles
// which loop is the site's, and returns the operations in it.
func (s *study) discover(lenient bool) []*operation {
	t := &trial{outcome: outcome{succeeds: true}, lenient: lenient, own: s.isOwn}
	s.Frame.PC = s.PC
	s.Resume(s.Frame)
	if !s.IsCall() {
		if l := s.LoopAt(s.Frame, s.In); !s.IsVisibleIterator(s.State, l) {
			return s.discoverInLoop(t, l)
		}
	}

	t.entries = map[*interp.Loop]*state{}
	s.play(t)
	handed := s.enter(s.State.Clone())
	ops := s.narrow(t.found, handed)
	if len(ops) == 0 && len(t.found) > 0 && len(t.found[0].loops) == 0 && s.hasLoopBehind(t.found[0]) {
		// The loop may be for the attempts after a first one.
		t = &trial{outcome: t.outcome, doubting: true, own: s.isOwn, entries: map[*interp.Loop]*state{}}
		s.Resume(s.Frame)
		s.play(t)
		s.enter(s.State.Clone())
		ops = s.narrow(t.found, handed)
	}
	s.enteredLoop = len(t.found) == 0 && len(handed) > 0 && len(t.entries) > 0
	if len(ops) == 0 {
		return nil
	}
	fr := s.loop.Frame
	s.Resume(fr)
	fr.PC = s.loop.PC
	s.startFrom(t.entries[s.loop])
	if fr.Pkg.Path == models.Unlisted {
		s.site.Library = fr.Caller.Pkg.Callees[fr.Call.Callee].Path
		s.site.MarksErrors = scan.MarksErrors(s.Fn, s.site.Library)
	} else if fr.Pkg.Provenance != sketch.Project {
		s.site.Library = fr.Pkg.Path
	}
	return ranked(ops)
}

// hasLoopBehind reports whether some helper on the way to an operation has a loop further on.
func (s *study) hasLoopBehind(op *operation) bool {
	isLoop := func(in sketch.Instr) bool { return in.Kind == sketch.Loop }
	for fr, in := op.frame, op.in; fr != nil && fr != s.Frame && !fr.InModel(); fr, in = fr.Caller, fr.Call {
		if slices.ContainsFunc(fr.Fn.Code[scan.IndexOf(fr.Fn, in):], isLoop) {
			return true
		}
	}
	return false
}

func (s *study) discoverInLoop(t *trial, l *interp.Loop) []*operation {
	s.loop, t.loop = l, l
	s.startFrom(s.State.Clone())
	s.play(t)
	s.Now++
	again, _ := s.Round(l, []*state{s.entry.Clone()})
	if len(t.found) == 0 {
		s.Round(l, s.Turn(l, s.entry, again, t.tagChange))
	}
	// An operation in another function of a recursion makes that one the site.
	isElsewhere := func(op *operation) bool {
		return s.In == nil && slices.ContainsFunc(op.loops, func(other *interp.Loop) bool {
			return other.Head == nil && other != l && scan.CallsBack(other.Frame.Fn, s.Fn)
		})
	}
	return ranked(slices.DeleteFunc(t.found, isElsewhere))
}

// enter runs a candidate that leads to a loop further down, and returns the functions
// that it hands over.
func (s *study) enter(st *state) (handed []*value) {
	fr := s.Frame
	switch {
	case s.Client != nil:
		st.Returns(s.Client)
		s.Activate(s.Machine.Frame(interp.FrameKey{Fn: s.Method(s.Client.Type, walk.SampleMethod), Caller: fr, Call: s.In}), []*state{st})
		return nil
	case s.In.Kind == sketch.Loop:
		s.Hooks.Loop(s.NewFlow(fr), s.LoopAt(fr, s.In), []*state{st})
		return nil
	}
	for i, arg := range s.EvalAll(st, fr, s.In.Src) {
		if fr.TypeOf(s.In.Src[i].Type).Shape == sketch.FuncShape {
			handed = append(handed, arg)
		} else if scan.HoldsClosure(fr.Fn, s.In.Src[i]) {
			for _, e := range s.RecordOf(st, arg).Entries {
				if e.Value.Kind == interp.Func {
					handed = append(handed, e.Value)
				}
			}
		}
	}
	if s.In.X != nil && len(handed) == 0 {
		handed = s.wrappedBy(st, s.Eval(st, fr, s.In.X))
	}
	s.Machine.Call(fr, s.In, []*state{st})
	return handed
}

// wrappedBy returns the functions that the called closure was made of, as in
// withRetry(op)(ctx). The site is then the call that makes the closure.
func (s *study) wrappedBy(st *state, f *value) (funcs []*value) {
	if f.Kind != interp.Func || f.Target().Env == nil || f.Target().Env.Caller == nil || !s.Owns(f.Target().Env) {
		return nil
	}
	maker := f.Target().Env
	for i := range maker.Fn.Params {
		if v := s.Var(st, maker, i); maker.Fn.Vars[i].Shared && v != nil && v.Kind == interp.Func {
			funcs = append(funcs, v)
		}
	}
	if len(funcs) > 0 && maker.Caller == s.Frame && maker.Call.Kind == sketch.Call {
		s.site.Pos, s.site.End = maker.Call.Extent().Pos, maker.Call.Extent().End
	}
	return funcs
}

// startFrom makes st the state in which the site's loop is entered. What earlier code
// has counted or chosen stands still from here on.
func (s *study) startFrom(st *state) {
	s.Rewrite(st, func(v *value) *value {
		if !v.From.Has(origin.Progress) && !(v.Is.Has(interp.Either) && v.Kind == interp.Unknown) {
			return v
		}
		v = v.Edit()
		if v.Is &^= interp.Either; v.From.Has(origin.Progress) {
			v.From = v.From&^origin.Progress | origin.Setting
		}
		return v
	})
	// A parameter gets its value when it is first read, which would hide its first change.
	for i := range int64(s.loop.Frame.Fn.Params) {
		if v := s.loop.Frame.Fn.Vars[i]; s.loop.Frame.TypeOf(v.Type).Shape.Numeric() {
			s.Eval(st, s.loop.Frame, &sketch.Expr{Op: sketch.Local, N: i, Type: v.Type})
		}
	}
	st.Log, st.Cause = nil, nil
	s.entry, s.firstTick, s.firstNow = st, s.Tick, s.Now
}

// narrow finds the loop that a call or an iterator hands the site's code to,
// or else its request, and returns the operations that this loop repeats.
func (s *study) narrow(found []*operation, handed []*value) (ops []*operation) {
	keep := func(loopOf func(*operation) *interp.Loop) bool {
		for _, op := range found {
			if l := loopOf(op); l != nil && (s.loop == nil || s.loop == l) {
				s.loop, ops = l, append(ops, op)
			}
		}
		return len(ops) > 0
	}
	switch {
	case s.Client != nil:
		keep(func(op *operation) *interp.Loop { return s.loopAround(op, op.frame, nil) })
	case s.In.Kind == sketch.Loop:
		keep(s.loopOfIterator)
	case keep(func(op *operation) *interp.Loop { return s.loopAround(op, s.callerOfHanded(op, handed), nil) }):
	case keep(s.loopOfRequest):
		s.site.Form = trace.ClientSend
		for fr := s.loop.Frame; fr != s.Frame; fr = fr.Caller {
			if !fr.InModel() {
				s.site.Form = trace.Through
			}
			if fr.Caller != s.Frame && fr.Caller.Pkg == s.Here {
				s.site.Via = append(s.site.Via, fr.Call.Extent().Pos)
			}
		}
	}
	return ops
}

// loopAround returns the outermost loop of op that fr is in, or is called from.
func (s *study) loopAround(op *operation, fr *frame, accept func(*interp.Loop) bool) *interp.Loop {
	for _, l := range op.loops {
		if l.Frame != s.Frame && fr.IsUnder(l.Owner()) && !l.OverItems() && (accept == nil || accept(l)) {
			return l
		}
	}
	return nil
}

func (s *study) loopOfIterator(op *operation) *interp.Loop {
	if len(op.loops) == 0 {
		return nil
	}
	if l := op.loops[0]; l.Frame != s.Frame && l.Owner() == s.Frame && !op.frame.IsUnder(l.Frame) {
		return l
	}
	return nil
}

func (s *study) loopOfRequest(op *operation) *interp.Loop {
	if !op.HTTP || op.isLibrarysOwn() {
		return nil
	}
	return s.loopAround(op, op.frame, func(l *interp.Loop) bool {
		if l.Frame.InModel() {
			return true
		}
		helper := s.helperOf(l)
		return op.hasBody && helper != nil && helper.RepeatsAny()
	})
}

// callerOfHanded returns the frame that calls one of the handed functions on
// the way to op, or nil.
func (s *study) callerOfHanded(op *operation, handed []*value) *frame {
	for _, h := range handed {
		if op.Hook && op.hook == h.Sym {
			return op.frame
		}
		if h.Kind != interp.Func {
			continue
		}
		target := h.Target()
		if target.Callee == op.callee {
			return op.frame
		}
		for fr := op.frame; fr != s.Frame && fr != nil; fr = fr.Caller {
			isDeclared := target.Callee != nil && fr.Env == nil && fr.Call.X != nil && strings.HasSuffix(fr.Fn.Name, "."+target.Callee.Short)
			if fr.Fn == target.Code || isDeclared {
				return fr.Caller
			}
		}
	}
	return nil
}

// ranked returns the operations to put on trial: the remote ones, if any, and the
// nearest first. A request counts as near, since there is most to learn of it.
func ranked(ops []*operation) []*operation {
	ops = slices.DeleteFunc(ops, func(op *operation) bool { return op.silent })
	for _, isBetter := range []func(*operation) bool{
		func(op *operation) bool { return op.remote },
		func(op *operation) bool { return op.Reach != trace.Local },
	} {
		if slices.ContainsFunc(ops, isBetter) {
			ops = slices.DeleteFunc(ops, func(op *operation) bool { return !isBetter(op) })
			break
		}
	}
	distance := func(op *operation) int {
		if op.HTTP {
			return op.frame.Depth - walk.Deepest
		}
		return op.frame.Depth
	}
	slices.SortStableFunc(ops, func(a, b *operation) int { return distance(a) - distance(b) })
	return ops
}
