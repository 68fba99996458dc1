// Package explore finds the code of a package that may retry, and runs it on paper
// to get its traces.
//
// Each candidate (candidate.go) is reached from the start of its function
// (package walk), and run once with everything succeeding, which finds its operations
// (discover.go). Each operation is then made to succeed, and to fail in each way
// that the code can tell apart (failures.go).
package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/advice"
	"github.com/retrylint/retrylint/internal/delay"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/refusal"
	"github.com/retrylint/retrylint/internal/resend"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sdk"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/walk"
)

type (
	value = interp.Value
	call  = interp.Call
	state = interp.State
	frame = interp.Frame
	point = interp.Point
)

// A Result holds what was found in one package, in source order.
type Result struct {
	// Sites has every candidate and every other loop, be it only with the reason
	// why it was not run.
	Sites    []*trace.Site
	Refusals []trace.Refusal

	// Slips are the mistakes that show in delay functions on their own.
	Slips []trace.Slip

	Misreadings []trace.Misreading
	SecondSends []trace.SecondSend
}

// An explorer explores the code of one package, with what that package can see.
type explorer struct {
	*walk.Scope
	delays *delay.Checker
	sdks   *sdk.Finder
	others map[*sketch.Package]*explorer

	sites    map[*sketch.Func][]*site
	reaches  map[*sketch.Func]bool // see reachesOpenLoop
	wirings  []interp.Sym          // see isNewWiring
	unjudged []*trace.Site
}

func newExplorer(scope *walk.Scope, others map[*sketch.Package]*explorer) *explorer {
	x := &explorer{
		Scope: scope, delays: delay.NewChecker(scope), sdks: sdk.NewFinder(scope.Sight), others: others,
		sites: map[*sketch.Func][]*site{}, reaches: map[*sketch.Func]bool{},
	}
	others[scope.Sight.Own()] = x
	return x
}

// A site is a candidate's traces, with the code that they are of.
type site struct {
	*trace.Site
	fn *sketch.Func
	in *sketch.Instr // its loop or call; nil for a recursion
}

// Package explores a package that has been added to prog.
func Package(prog *sketch.Program, pkg *sketch.Lowered) *Result {
	x := newExplorer(walk.NewScope(prog, pkg.Package, pkg.Package), map[*sketch.Package]*explorer{})
	result := new(Result)
	for _, fn := range pkg.Funcs {
		for _, s := range x.sitesOf(fn) {
			result.Sites = append(result.Sites, s.Site)
		}
		result.Sites = append(result.Sites, x.wiredIn(fn)...)
		result.Sites = appendPassedOver(result.Sites, fn)
		result.Slips = append(result.Slips, x.delays.SlipsIn(fn)...)
	}
	for _, f := range pkg.Failures {
		if f.Func.Traits.Has(sketch.Remote|sketch.Repeats) || strings.HasPrefix(f.Reason, walk.ErrInternal.Error()) {
			x.giveUp(f.Func, f.Reason)
		}
	}
	result.Refusals = refusal.Find(x.Scope, pkg.Funcs, func(fn *sketch.Func, err error) { x.giveUp(fn, err.Error()) })
	result.Misreadings, result.SecondSends = advice.Find(x.Scope, pkg.Funcs), resend.Find(x.Scope, pkg.Funcs)
	result.Sites = append(result.Sites, x.unjudged...)
	slices.SortStableFunc(result.Sites, func(a, b *trace.Site) int { return cmp.Compare(a.Pos, b.Pos) })
	return result
}

// of returns the explorer of a package. A helper is explored with its own sight,
// so that its callers find there just what it finds itself.
func (x *explorer) of(pkg *sketch.Package) *explorer {
	if other := x.others[pkg]; other != nil {
		return other
	}
	return newExplorer(walk.NewScope(x.Sight.Program, pkg, x.Here), x.others)
}

// sitesOf returns the sites in a declaration of any package, as they run with any arguments.
func (x *explorer) sitesOf(decl *sketch.Func) []*site {
	x = x.of(decl.Package())
	if sites, ok := x.sites[decl]; ok {
		return sites
	}
	x.sites[decl] = nil
	if pkg := decl.Package(); pkg != x.Here && pkg.Provenance == sketch.Project && !slices.Contains(pkg.Retrying, scan.DeclName(decl)) {
		return nil
	}
	candidates := x.candidatesIn(decl, nil)
	if len(candidates) == 0 {
		return nil
	}
	r := x.newRunner()
	defer r.Release()
	r.approach(decl, r.NewState(), candidates)
	for _, c := range candidates {
		if s := r.explore(c); s != nil {
			x.sites[decl] = append(x.sites[decl], s)
		}
	}
	return x.sites[decl]
}

// giveUp records that a whole function has not been judged.
func (x *explorer) giveUp(fn *sketch.Func, reason string) {
	if extent := fn.Extent(); fn.Package() == x.Here {
		x.unjudged = append(x.unjudged, &trace.Site{Pos: extent.Pos, End: extent.End, Func: scan.DeclName(fn), Unjudged: reason})
	}
}
