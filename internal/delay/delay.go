// Package delay runs a delay function, which turns an attempt number into a wait, for
// one number after another. It needs no site.
package delay

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

const (
	firstAttempts = 4  // show whether a wait grows exponentially
	OverflowsBy   = 72 // attempts, if it doubles
)

// A counter is a place from which a function may take the attempt number.
type counter struct {
	param int    // its index, if there is no field
	field string // its key
}

// attemptAt returns the attempt that a value of the counter stands for. A field
// holds how many came before.
func (c counter) attemptAt(n int) int {
	if c.field != "" {
		return n + 1
	}
	return n
}

// A Checker checks the functions of one package.
type Checker struct {
	*walk.Scope
	slips map[*sketch.Func][]trace.Slip
}

// NewChecker returns the checker of a scope's package.
func NewChecker(scope *walk.Scope) *Checker { return &Checker{scope, map[*sketch.Func][]trace.Slip{}} }

// SlipsIn returns the mistakes in the delay functions of a declaration.
func (x *Checker) SlipsIn(decl *sketch.Func) []trace.Slip {
	slips, ok := x.slips[decl]
	if !ok {
		slips = x.appendSlips(nil, decl)
		x.slips[decl] = slips
	}
	return slips
}

func (x *Checker) appendSlips(slips []trace.Slip, fn *sketch.Func) []trace.Slip {
	if IsDelay(fn) {
		for _, c := range x.countersOf(fn) {
			if slip := x.slipIn(fn, c); slip != nil {
				slips = append(slips, *slip)
				break
			}
		}
	}
	for _, closure := range fn.Closures {
		slips = x.appendSlips(slips, closure)
	}
	return slips
}

// IsDelay reports whether fn may work out one wait from a power.
func IsDelay(fn *sketch.Func) bool {
	if len(fn.Code) > walk.ShortRoutine || fn.Recursive || scan.Has(fn, sketch.Loop) {
		return false
	}
	pkg := fn.Package()
	raises, times := scan.HasXor(fn.Code), false
	for _, in := range fn.Code {
		switch in.Kind {
		case sketch.Call:
			role := pkg.Callees[in.Callee].Role
			raises = raises || role == known.Power || role == known.PowerOfTwo || role == known.PowerOfTen || role == known.PowerOfE
			times = times || startsWait(role)
		case sketch.Return:
			times = times || returnsDuration(fn, &in)
		}
		for e := range in.Exprs() {
			raises = raises || e.Op == sketch.Binary && e.Operator() == token.SHL && e.Y.Op != sketch.Int
		}
	}
	return raises && times
}

func startsWait(role known.Role) bool {
	return role == known.Sleep || role == known.After || role == known.NewTimer || role == known.AfterFunc
}

func returnsDuration(fn *sketch.Func, ret *sketch.Instr) bool {
	return len(ret.Src) > 0 && fn.Package().Types[ret.Src[0].Type].Shape == sketch.DurationShape
}

// countersOf returns the whole numbers that fn is given, and the fields that it counts up.
func (x *Checker) countersOf(fn *sketch.Func) (counters []counter) {
	pkg := fn.Package()
	isWhole := func(id sketch.TypeID) bool {
		return pkg.Types[id].Shape == sketch.IntShape || pkg.Types[id].Shape == sketch.UintShape
	}
	for i, v := range fn.Vars[:fn.Params] {
		if isWhole(v.Type) {
			counters = append(counters, counter{param: i})
		}
	}
	for _, in := range fn.Code {
		if in.Kind != sketch.Assign && in.Kind != sketch.Call {
			break // a count behind a test may stop short
		}
		if in.Kind != sketch.Assign || in.Mark&sketch.Update == 0 || in.Dst[0].Op != sketch.FieldOf {
			continue
		}
		adds := in.Src[0].Op == sketch.Binary && in.Src[0].Operator() == token.ADD
		if f := &pkg.Fields[in.Dst[0].N]; adds && isWhole(in.Dst[0].Type) && x.countsFreely(fn, f) {
			counters = append(counters, counter{field: f.Key()})
		}
	}
	return counters
}

// countsFreely reports whether nothing is seen to hold back a field that fn counts up:
// fn does not set it again, and the package never looks at how high it is.
func (x *Checker) countsFreely(fn *sketch.Func, f *sketch.Field) bool {
	pkg := fn.Package()
	isField := func(e *sketch.Expr) bool { return e.Op == sketch.FieldOf && pkg.Fields[e.N].Key() == f.Key() }
	stores := 0
	for _, in := range fn.Code {
		if slices.ContainsFunc(in.Dst, isField) {
			stores++
		}
	}
	compares := func(e *sketch.Expr) bool {
		return e.Op == sketch.Binary && e.Operator().Precedence() == token.EQL.Precedence() && (isField(e.X.Bare()) || isField(e.Y.Bare()))
	}
	return stores == 1 && !slices.ContainsFunc(pkg.Funcs, func(other *sketch.Func) bool { return scan.AnyExpr(other, compares) })
}

// slipIn returns the first mistake that shows in a delay function as a counter rises, or nil.
// It starts from 1, since only a caller can tell whether there is an attempt 0.
func (x *Checker) slipIn(fn *sketch.Func, c counter) *trace.Slip {
	r := x.NewRunner()
	defer r.Release()
	s := x.NewLocator(func(fr *interp.Frame) bool { return fr.Env != nil && fr.Fn.Outermost() == fn.Outermost() })

	var early *trace.Slip // counts once the counter is seen to be an exponent
	var longest []float64
	capped, exact := false, true
	for n := 1; n <= OverflowsBy; n++ {
		p := &probe{counter: c, n: n}
		if !p.run(r, fn) || len(p.waits) == 0 {
			return nil
		}
		if wait := p.overflowed(); wait != nil {
			if !capped || !x.getsAsFar(fn, c, n, []*sketch.Func{fn}) {
				return nil
			}
			slip := s.LocateSlip(wait.Slip())
			if slip.Value = trace.Duration(wait.Hi); exact {
				slip.Attempt = c.attemptAt(n)
			}
			return slip
		}
		longest = append(longest, 0)
		for _, wait := range p.waits {
			switch slip := wait.Slip(); {
			case slip == nil, slip.Kind == trace.Overflow:
			case slip.Kind == trace.Xor && wait.From.Has(origin.Counter):
				return s.LocateSlip(slip)
			case early == nil && n == 1:
				early = s.LocateSlip(slip)
			}
			if wait.From.Has(origin.Counter) {
				longest[n-1] = max(longest[n-1], wait.Hi)
			}
			capped = capped || n > 1 && (wait.From.Has(origin.Ceiling) || !wait.From.Has(origin.Counter) && wait.Hi > 0)
			exact = exact && wait.Known
		}
		switch {
		case n != firstAttempts:
		case slices.Max(longest) == 0:
			return nil
		case early != nil && speedsUp(longest) && (early.Kind != trace.EmptyRange || x.getsAsFar(fn, c, 1, []*sketch.Func{fn})):
			return early
		}
	}
	return nil
}

// speedsUp reports whether numbers rise by ever longer steps.
func speedsUp(x []float64) bool {
	return x[0] < x[1] && x[1]-x[0] < x[2]-x[1] && x[2]-x[1] < x[3]-x[2]
}

// getsAsFar reports whether a counter of fn may be n. Some caller must pass on such a
// number from a counter of its own, unless all callers are out of sight. What a loop
// passes is left to its site. The chain holds the functions from the delay function up to fn.
func (x *Checker) getsAsFar(fn *sketch.Func, c counter, n int, chain []*sketch.Func) bool {
	decl := fn.Outermost()
	users := x.Sight.Users(decl)
	switch {
	case len(users) == 0:
		return scan.IsPublic(decl) && (fn == decl || returnsClosure(decl, fn))
	case fn != decl, len(chain) > walk.DeepestRoutine:
		return false
	}
	for _, user := range users {
		if slices.Contains(chain, user) {
			continue
		}
		if c.field != "" && starts(user, fn) {
			return true // a worker, which counts for as long as it runs
		}
		counters := []counter{c}
		if c.field == "" {
			counters = x.countersOf(user)
		}
		for _, own := range counters {
			p := &probe{counter: own, n: n, chain: chain, passedAs: c}
			if !x.passesOn(user, p) {
				continue
			}
			above := append(slices.Clip(chain), user)
			if own.field != c.field {
				above = []*sketch.Func{user}
			}
			if x.getsAsFar(user, own, n, above) {
				return true
			}
		}
	}
	return false
}

func (x *Checker) passesOn(fn *sketch.Func, p *probe) bool {
	r := x.NewRunner()
	defer r.Release()
	return p.run(r, fn) && p.passed && !p.doubtful
}

func returnsClosure(decl, closure *sketch.Func) bool {
	return slices.ContainsFunc(decl.Code, func(in sketch.Instr) bool {
		return in.Kind == sketch.Return && slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool {
			return e.Bare().Op == sketch.Closure && decl.Closures[e.Bare().N] == closure
		})
	})
}

// starts reports whether user has a go statement that calls fn.
func starts(user, fn *sketch.Func) bool {
	return scan.AnyInstr(user, func(user *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Go && user.Package().Callees[in.Callee].Name == fn.Name
	})
}
