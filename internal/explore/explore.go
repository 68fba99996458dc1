// Package explore finds the code of a package that may retry, and runs it on paper
// to get its traces.
//
// Each candidate (candidate.go) is reached from the start of its function
// (entry.go), and run once with everything succeeding, which finds its operations
// (discover.go). Each operation is then made to succeed, and to fail in each way
// that the code can tell apart (failures.go).
package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/link"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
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
}

// An explorer explores the code of one package, with what that package can see.
type explorer struct {
	sight   *link.Sight
	program *interp.Program

	here   *sketch.Package // the package under analysis
	others map[*sketch.Package]*explorer

	sites    map[*sketch.Func][]*site
	made     map[*sketch.Func]*made
	settings map[sketch.Field]*value
	reaches  map[*sketch.Func]bool         // see reachesOpenLoop
	slips    map[*sketch.Func][]trace.Slip // see delaySlips
	unjudged []*trace.Site

	sdkOptions map[*known.SDK][]optionUse
	constants  map[string]*value // see soleConstant
}

// A site is a candidate's traces, with the code that they are of.
type site struct {
	*trace.Site
	fn *sketch.Func
	in *sketch.Instr // its loop or call; nil for a recursion
}

// Package explores a package that has been added to prog.
func Package(prog *sketch.Program, pkg *sketch.Lowered) *Result {
	x := (&explorer{sight: link.New(prog, nil), here: pkg.Package, others: map[*sketch.Package]*explorer{}}).of(pkg.Package)
	result := new(Result)
	for _, fn := range pkg.Funcs {
		for _, s := range x.sitesOf(fn) {
			result.Sites = append(result.Sites, s.Site)
		}
		result.Sites = append(result.Sites, x.wiredIn(fn)...)
		result.Sites = appendPassedOver(result.Sites, fn)
		result.Slips = append(result.Slips, x.delaySlips(fn)...)
	}
	for _, f := range pkg.Failures {
		if f.Func.Traits.Has(sketch.Remote|sketch.Repeats) || strings.HasPrefix(f.Reason, internalError) {
			x.giveUp(f.Func, f.Reason)
		}
	}
	result.Refusals = x.refusals(pkg.Funcs)
	result.Sites = append(result.Sites, x.unjudged...)
	slices.SortStableFunc(result.Sites, func(a, b *trace.Site) int { return cmp.Compare(a.Pos, b.Pos) })
	return result
}

// of returns the explorer of a package. A helper is explored with its own sight,
// so that its callers find there just what it finds itself.
func (x *explorer) of(pkg *sketch.Package) *explorer {
	if x.others[pkg] == nil {
		x.others[pkg] = &explorer{
			sight: link.New(x.sight.Program, pkg), program: interp.NewProgram(x.sight.Program), here: x.here, others: x.others,
			sites: map[*sketch.Func][]*site{}, made: map[*sketch.Func]*made{}, settings: map[sketch.Field]*value{}, reaches: map[*sketch.Func]bool{},
			slips: map[*sketch.Func][]trace.Slip{},
		}
	}
	return x.others[pkg]
}

// sitesOf returns the sites in a declaration of any package, as they run with any arguments.
func (x *explorer) sitesOf(decl *sketch.Func) []*site {
	x = x.of(decl.Package())
	if sites, ok := x.sites[decl]; ok {
		return sites
	}
	x.sites[decl] = nil
	if pkg := decl.Package(); pkg != x.here && pkg.Provenance == sketch.Project && !slices.Contains(pkg.Retrying, declName(decl)) {
		return nil
	}
	candidates := x.candidatesIn(decl, nil)
	if len(candidates) == 0 {
		return nil
	}
	r := x.newRunner(x.program.New())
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
	if extent := fn.Extent(); fn.Package() == x.here {
		x.unjudged = append(x.unjudged, &trace.Site{Pos: extent.Pos, End: extent.End, Func: declName(fn), Unjudged: reason})
	}
}

func declName(fn *sketch.Func) string { return strings.TrimPrefix(fn.Name, fn.Package().Path+".") }

const (
	internalError = "internal error"
	tooComplex    = "it takes too many steps to follow"
)

// within runs f on a budget of steps, with calls followed so deep, and returns the
// reason if it fails. A fault of ours costs one site, and not the whole package.
func (r *runner) within(steps, depth int, f func()) (reason string) {
	r.depth = depth
	defer func() {
		r.play(nil)
		if p := recover(); p != nil {
			reason = fmt.Sprint(internalError, ": ", p)
		}
	}()
	if !r.Within(steps, f) {
		return tooComplex
	}
	return ""
}
