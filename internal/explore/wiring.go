package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file explores again the sites of other packages, as this one sets them up.

// wiredIn returns the sites in the methods of what a declaration has other packages make.
func (x *explorer) wiredIn(decl *sketch.Func) (wired []*trace.Site) {
	var wirings []*candidate
	scan.AnyInstr(decl, func(fn *sketch.Func, in *sketch.Instr) bool {
		if in.Kind == sketch.Call && len(x.methodsMadeBy(fn, in)) > 0 && !scan.OnlyReadsFields(fn, in) {
			wirings = append(wirings, &candidate{Fn: fn, In: in, PC: scan.IndexOf(fn, in)})
		}
		return false
	})
	if len(wirings) == 0 {
		return nil
	}
	r := x.newRunner()
	defer r.Release()
	r.approach(decl, r.NewState(), wirings)
	for _, w := range wirings {
		st, made := r.Construct(w)
		if made == nil || !x.isNewWiring(r.Outline(st, made)) {
			continue
		}
		for _, method := range x.methodsMadeBy(w.Fn, w.In) {
			wired = append(wired, r.exploreWired(w, method, st.Clone(), made)...)
		}
	}
	return wired
}

// isNewWiring reports whether the package has yet to set up a struct in some way.
// Its first call that does so stands for the rest.
func (x *explorer) isNewWiring(outline interp.Sym) bool {
	seen := slices.Contains(x.wirings, outline)
	x.wirings = append(x.wirings, outline)
	return !seen
}

// methodsMadeBy returns the methods that may retry, of the type that a call of another
// package's constructor makes from its operands.
func (x *explorer) methodsMadeBy(fn *sketch.Func, in *sketch.Instr) (methods []*sketch.Func) {
	pkg := fn.Package()
	callee := &pkg.Callees[in.Callee]
	if callee.Method || callee.Abstract || callee.Path == pkg.Path || len(callee.Results) == 0 || len(in.Src) == 0 {
		return nil
	}
	t, home := &pkg.Types[callee.Results[0]], x.Sight.Package(callee.Path)
	if home == nil || home.Provenance != sketch.Project || sketch.PathOf(t.Name) != home.Path || t.Shape.Abstract() {
		return nil
	}
	for _, method := range home.Funcs {
		mayRetry := method.Traits.Has(sketch.Repeats|sketch.Library) || method.Traits.Has(sketch.Remote) && (method.Traits.Has(sketch.Posts) || scan.Has(method, sketch.Loop))
		if strings.HasPrefix(method.Name, t.Name+".") && mayRetry && x.isOpen(method) {
			methods = append(methods, method)
		}
	}
	return methods
}

// isOpen reports whether a method has a site that a wiring can tell more of.
func (x *explorer) isOpen(method *sketch.Func) bool {
	return slices.ContainsFunc(x.sitesOf(method), func(s *site) bool {
		return s.Repeats(func(op *trace.Operation, _ *trace.Trace) bool { return !op.Callback })
	})
}

func (r *runner) exploreWired(w *candidate, method *sketch.Func, st *state, recv *value) (wired []*trace.Site) {
	var candidates []*candidate
	var homes []*site
	for _, home := range r.explorer.sitesOf(method) {
		if len(home.Operations) > 0 {
			c := &candidate{Fn: home.fn, In: home.in}
			if c.In != nil {
				c.PC = scan.IndexOf(c.Fn, c.In)
			}
			candidates, homes = append(candidates, c), append(homes, home)
		}
	}
	r.Frame(interp.FrameKey{Fn: method}).Bind(st, []*value{recv})
	r.approach(method, st, candidates)
	for i, c := range candidates {
		if s := r.explore(c); s != nil && s.Unjudged == "" && len(s.Operations) > 0 {
			extent := w.In.Extent()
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
