package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file explores again the sites of other packages, as this one sets them up.

// wiredIn returns the sites in the methods of what a declaration has other packages make.
func (x *explorer) wiredIn(decl *sketch.Func) (wired []*trace.Site) {
	var wirings []*candidate
	anyInstr(decl, func(fn *sketch.Func, in *sketch.Instr) bool {
		if in.Kind == sketch.Call && len(x.methodsMadeBy(fn, in)) > 0 {
			wirings = append(wirings, &candidate{fn: fn, in: in, pc: pcOf(fn, in)})
		}
		return false
	})
	if len(wirings) == 0 {
		return nil
	}
	r := x.newRunner(x.program.New())
	defer r.Release()
	r.approach(decl, r.NewState(), wirings)
	for _, w := range wirings {
		st, made := r.construct(w)
		if made == nil {
			continue
		}
		for _, method := range x.methodsMadeBy(w.fn, w.in) {
			wired = append(wired, r.exploreWired(w, method, st.Clone(), made)...)
		}
	}
	return wired
}

// methodsMadeBy returns the methods that may retry, of the type that a call of another
// package's constructor makes from its operands.
func (x *explorer) methodsMadeBy(fn *sketch.Func, in *sketch.Instr) (methods []*sketch.Func) {
	pkg := fn.Package()
	callee := &pkg.Callees[in.Callee]
	if callee.Method || callee.Abstract || callee.Path == pkg.Path || len(callee.Results) == 0 || len(in.Src) == 0 {
		return nil
	}
	t, home := &pkg.Types[callee.Results[0]], x.sight.Package(callee.Path)
	if home == nil || home.Provenance != sketch.Project || sketch.PathOf(t.Name) != home.Path || t.Shape.Abstract() {
		return nil
	}
	for _, method := range home.Funcs {
		mayRetry := method.Traits.Has(sketch.Repeats|sketch.Library) || method.Traits.Has(sketch.Remote) && (method.Traits.Has(sketch.Posts) || has(method, sketch.Loop))
		if strings.HasPrefix(method.Name, t.Name+".") && mayRetry && x.isOpen(method) {
			methods = append(methods, method)
		}
	}
	return methods
}

// isOpen reports whether a method has a site that a wiring can tell more of.
func (x *explorer) isOpen(method *sketch.Func) bool {
	return slices.ContainsFunc(x.sitesOf(method), func(s *site) bool {
		return slices.ContainsFunc(s.Operations, func(op *trace.Operation) bool {
			return slices.ContainsFunc(op.Failures, func(t *trace.Trial) bool { return t.Real.Repeats() && !op.Callback })
		})
	})
}

// construct runs a wiring's call, and returns the struct that it makes, or nil.
func (r *runner) construct(w *candidate) (st *state, made *value) {
	code := r.CalleeIn(w.frame, w.in.Callee).Decl
	if code == nil || code.Code == nil {
		return nil, nil
	}
	r.within(entryBudget, deepestRoutine, func() {
		start := w.state.Clone()
		w.frame.PC = w.pc
		start.Returns(r.EvalAll(start, w.frame, w.in.Src)...)
		if ends := r.Activate(r.Frame(interp.FrameKey{Fn: code, Caller: w.frame, Call: w.in}), []*state{start}); len(ends) > 0 {
			if st = r.joinEnds(ends); st.Results[0].Kind == interp.Object {
				made = st.Results[0]
			}
		}
	})
	return st, made
}

func (r *runner) exploreWired(w *candidate, method *sketch.Func, st *state, recv *value) (wired []*trace.Site) {
	var candidates []*candidate
	var homes []*site
	for _, home := range r.sitesOf(method) {
		if len(home.Operations) > 0 {
			c := &candidate{fn: home.fn, in: home.in}
			if c.in != nil {
				c.pc = pcOf(c.fn, c.in)
			}
			candidates, homes = append(candidates, c), append(homes, home)
		}
	}
	// What its methods change may be anything by the time that this one is called.
	r.Unsettle(st, r.sight.Changes)
	r.Frame(interp.FrameKey{Fn: method}).Bind(st, []*value{recv})
	r.approach(method, st, candidates)
	for i, c := range candidates {
		if s := r.explore(c); s != nil && s.Unjudged == "" && len(s.Operations) > 0 {
			extent := w.in.Extent()
			s.Pos, s.End, s.Wired, s.Helper = extent.Pos, extent.End, true, homes[i].Site
			s.Ignored = ignoredAt(method.Package(), s.Start)
			wired = append(wired, s.Site)
		}
	}
	return wired
}

// ignoredAt returns the rules that a package silences for its site that begins at start.
func ignoredAt(home *sketch.Package, start *trace.Location) (rules []string) {
	for _, ignore := range home.Ignores {
		if ignore.File == start.File && ignore.Site == start.Line {
			rules = append(rules, ignore.Rule)
		}
	}
	return rules
}
