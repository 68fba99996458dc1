// Package explore finds the retry sites of a package, and describes them by
// failing their operations on paper.
//
// A machine runs sketches on abstract values. It runs each function up to its
// candidates (lead.go), then each candidate once with every operation
// succeeding, to find the operations (describe.go), and then, for each
// operation, under each scenario of failure (paths.go).
//
// There are two kinds of undecided test. One about the failure, such as "is it
// a timeout", is settled by the scenario, and gives rise to another scenario.
// Any other goes both ways, and where the ways meet the kinder one is kept.
package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// An explorer explores one package.
type explorer struct {
	prog *sketch.Program
	own  *sketch.Package

	constants  map[*sketch.Expr]*value
	callees    map[*sketch.Package][]*callee
	methods    map[methodKey]*sketch.Func
	described  map[*sketch.Func][]*description
	methodOpen map[*sketch.Func]bool // see leavesMethodOpen
	costly     map[*sketch.Func]bool // functions that are not worth their steps
	classes    map[string]retry.Class
	handOvers  []*handOver
	unjudged   []*retry.Site
	watch      *stopwatch
}

func newExplorer(prog *sketch.Program, own *sketch.Package, watch *stopwatch) *explorer {
	return &explorer{
		prog: prog, own: own, watch: watch,
		constants: map[*sketch.Expr]*value{}, described: map[*sketch.Func][]*description{},
		callees: map[*sketch.Package][]*callee{}, methods: map[methodKey]*sketch.Func{},
		classes: map[string]retry.Class{},
		costly:  map[*sketch.Func]bool{}, methodOpen: map[*sketch.Func]bool{},
	}
}

// A description is a site, with what it takes to run it again.
type description struct {
	*retry.Site
	in     *sketch.Instr // its loop or call; nil for a recursion
	fn     *sketch.Func  // the function or closure that it is in
	routes []route       // one for each path

	generic bool           // its operation is a parameter
	general bool           // and is handed no struct or slice
	users   []*description // the calls of it as a helper
}

// A route is the way to make a site take one of its paths.
type route struct {
	op *sketch.Instr
	scenario
}

// A Result holds what was found in one package, in source order.
type Result struct {
	Sites    []*retry.Site
	Refusals []retry.Refusal // its answers with status 429
	Slowest  Cost
}

// Package explores a package that has been added to prog.
func Package(prog *sketch.Program, pkg *sketch.Lowered) *Result {
	x := newExplorer(prog, pkg.Package, new(stopwatch))
	var all []*description
	for _, fn := range pkg.Funcs {
		all = append(all, x.sitesOf(fn)...)
	}
	sites := x.deliverRequests()
	for _, d := range all {
		d.settleLocality()
		sites = append(sites, d.Site)
	}
	for _, f := range pkg.Failures {
		if f.Func.Traits.Has(sketch.Remote|sketch.Repeats) || strings.HasPrefix(f.Reason, internalError) {
			x.giveUp(f.Func, f.Reason)
		}
	}
	refusals := x.refusals(pkg.Funcs)
	sites = append(sites, x.unjudged...)
	slices.SortStableFunc(sites, func(a, b *retry.Site) int { return cmp.Compare(a.Pos, b.Pos) })
	return &Result{sites, refusals, x.watch.slowest}
}

// giveUp records that a whole function has not been judged.
func (x *explorer) giveUp(fn *sketch.Func, reason string) {
	if extent := fn.Extent(); fn.Package() == x.own {
		x.unjudged = append(x.unjudged, &retry.Site{Pos: extent.Pos, End: extent.End, Func: declName(fn), Unjudged: reason})
	}
}

// sitesOf describes the sites in a declaration of any package, as they behave
// with any arguments.
func (x *explorer) sitesOf(decl *sketch.Func) []*description {
	if sites, ok := x.described[decl]; ok {
		return sites
	}
	if x.own != nil && decl.Package() != x.own {
		return x.importedSites(decl)
	}
	x.described[decl] = nil
	candidates := x.candidatesIn(decl, nil)
	if len(candidates) == 0 {
		return nil
	}
	defer x.watch.start(decl)()
	m := x.newMachine()
	defer m.workspace.release()
	for _, c := range m.approach(decl, candidates) {
		length := len(m.ledger)
		if d := m.judge(c); d != nil {
			x.described[decl] = append(x.described[decl], d)
		}
		m.rollBack(length)
	}
	return x.described[decl]
}

// importedSites describes the sites of another package's declaration, once for
// all importers. It starts afresh, so that it does not matter which comes first.
func (x *explorer) importedSites(decl *sketch.Func) []*description {
	return sketch.Memo(decl, func() []*description { return newExplorer(x.prog, nil, x.watch).sitesOf(decl) })
}

// settleLocality takes the operation of an unexported helper for local if
// no call is seen to hand it a remote one, and either some call is seen or the
// callback is of one particular use.
func (d *description) settleLocality() {
	name := d.Func[strings.LastIndexByte(d.Func, '.')+1:]
	remote := func(user *description) bool {
		return slices.ContainsFunc(user.Paths, func(p *retry.Path) bool { return p.Op.Remote })
	}
	if d.generic && (len(d.users) > 0 || !d.general) && name != "" && name[0] >= 'a' && !slices.ContainsFunc(d.users, remote) {
		for _, p := range d.Paths {
			p.Op.Remote = false
		}
	}
}

func declName(fn *sketch.Func) string { return strings.TrimPrefix(fn.Name, fn.Package().Path+".") }

const internalError = "internal error"

// within runs f on a budget of steps, and returns the reason if it fails.
func (m *machine) within(steps, depth int, f func()) (reason string) {
	m.steps, m.depth, m.top = steps, depth, 0
	defer func() {
		m.trial, m.lead, m.reply, m.loops = nil, nil, nil, nil
		switch r := recover().(type) {
		case nil:
		case errBudget:
			reason = tooComplex
		default:
			reason = fmt.Sprint(internalError, ": ", r)
		}
	}()
	f()
	return ""
}

const tooComplex = "it takes too many steps to follow"
