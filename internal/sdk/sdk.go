// Package sdk reads how a project sets up the retries that are built into its SDKs.
package sdk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/link"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// A Finder answers for the code of one package.
type Finder struct {
	sight *link.Sight
	uses  map[optionsKey][]optionUse
}

type optionsKey struct {
	pkg *sketch.Package
	sdk *known.SDK
}

// NewFinder returns a finder that goes by what a package can see.
func NewFinder(sight *link.Sight) *Finder { return &Finder{sight, map[optionsKey][]optionUse{}} }

// RetriesOf describes the retries that the SDK behind a call makes, or returns nil.
// An option of the call itself settles them. Otherwise one that the packages in sight
// give a client does, if they agree.
func (f *Finder) RetriesOf(c *interp.Call) *trace.BuiltIn {
	path, name := c.Callee.Path, c.Callee.Name
	if client := c.Arg(0).TypeName(); c.Callee.Abstract && c.Callee.Method && known.SDKOf(path) == nil {
		path, name = sketch.PathOf(client), client+"."+c.Callee.Short // behind an interface of the project
	}
	sdk := known.SDKOf(path)
	if sdk == nil || c.Code != nil || !sdk.Covers(name) {
		return nil
	}
	var own, general []int
	for _, pkg := range f.sight.Around(c.Frame.Pkg) {
		for _, use := range f.optionsSetBy(pkg, sdk) {
			switch use.call {
			case c.In:
				own = append(own, use.attempts)
			case nil:
				general = append(general, use.attempts)
			}
		}
	}
	if len(own) > 0 {
		general = own
	}
	switch general = slices.Compact(general); {
	case len(general) == 0:
		return &trace.BuiltIn{Path: path, Attempts: sdk.DefaultAttempts(path), Default: true}
	case len(general) == 1 && general[0] > 0:
		return &trace.BuiltIn{Path: path, Attempts: general[0]}
	}
	return &trace.BuiltIn{Path: path, Unknown: true}
}

// An optionUse is a place where an option of an SDK is set.
type optionUse struct {
	attempts int           // 0 if they are no constant
	call     *sketch.Instr // the operation that it is an operand of, if any
}

// optionsSetBy returns the places where a package sets the options of an SDK.
func (f *Finder) optionsSetBy(pkg *sketch.Package, sdk *known.SDK) []optionUse {
	uses, ok := f.uses[optionsKey{pkg, sdk}]
	if ok {
		return uses
	}
	refs := slices.Clone(pkg.Uses)
	for _, s := range pkg.Stores {
		refs = append(refs, s.Reference)
	}
	searched := map[string]bool{}
	for _, ref := range refs {
		if sdk.Declares(ref.Name) && !searched[ref.By] && pkg.Func(ref.By) != nil {
			searched[ref.By] = true
			uses = append(uses, optionsIn(pkg.Func(ref.By), sdk)...)
		}
	}
	f.uses[optionsKey{pkg, sdk}] = uses
	return uses
}

func optionsIn(decl *sketch.Func, sdk *known.SDK) (uses []optionUse) {
	scan.AnyInstr(decl, func(fn *sketch.Func, in *sketch.Instr) bool {
		pkg := fn.Package()
		note := func(name string, operand *sketch.Expr) {
			option, ok := sdk.Option(name)
			if !ok {
				return
			}
			use, keeps := optionUse{call: operationGiven(fn, in)}, false
			if n, ok := constantIn(fn, operand); ok {
				use.attempts, keeps = option.Attempts(n)
			}
			if !keeps {
				uses = append(uses, use)
			}
		}
		if in.Kind == sketch.Call {
			last := &sketch.Expr{Op: sketch.Bool, N: 1} // to call a switch is to set it
			if len(in.Src) > 0 {
				last = in.Src[len(in.Src)-1]
			}
			note(pkg.Callees[in.Callee].Name, last)
		}
		for i, dst := range in.Dst {
			note(scan.PlaceName(pkg, dst), scan.AssignedBy(in, i))
		}
		for e := range in.Exprs() {
			if e.Op == sketch.Struct {
				for _, field := range e.Args {
					note(pkg.Fields[field.N].Key(), field.X)
				}
			}
		}
		return false
	})
	return uses
}

// constantIn returns the constant that an operand is or points to, as in aws.Int(3).
func constantIn(fn *sketch.Func, e *sketch.Expr) (n int, ok bool) {
	switch e = e.Bare(); e.Op {
	case sketch.Int, sketch.Bool:
		return int(e.N), true
	case sketch.NewCell:
		return constantIn(fn, e.X)
	case sketch.Local:
		for i := range fn.Code {
			if in := &fn.Code[i]; makesPointer(fn.Package(), in) && scan.IsSameLocal(in.Dst[0], e) {
				return constantIn(fn, in.Src[0])
			}
		}
	}
	return 0, false
}

// makesPointer reports whether an instruction calls a function from a number to a pointer.
func makesPointer(pkg *sketch.Package, in *sketch.Instr) bool {
	if in.Kind != sketch.Call || len(in.Src) != 1 || len(in.Dst) != 1 {
		return false
	}
	return in.Src[0].Bare().Op == sketch.Int && pkg.Types[in.Dst[0].Type].Shape == sketch.PointerShape
}

// operationGiven returns the remote method call that an option is for, or nil: one that
// takes the result of the instruction, or the closure that it stands in.
func operationGiven(fn *sketch.Func, option *sketch.Instr) *sketch.Instr {
	if option.Kind == sketch.Call && len(option.Dst) == 1 {
		return operationTaking(fn, func(e *sketch.Expr) bool { return scan.IsSameLocal(e, option.Dst[0]) })
	}
	if parent := fn.Parent(); parent != nil {
		return operationTaking(parent, func(e *sketch.Expr) bool { return e.Op == sketch.Closure && parent.Closures[e.N] == fn })
	}
	return nil
}

func operationTaking(fn *sketch.Func, isOption func(*sketch.Expr) bool) *sketch.Instr {
	for i := range fn.Code {
		in := &fn.Code[i]
		if in.Kind != sketch.Call || len(in.Src) < 2 {
			continue
		}
		callee, options := &fn.Package().Callees[in.Callee], in.Src[len(in.Src)-1]
		if callee.Method && callee.Traits.Has(sketch.Remote) && slices.ContainsFunc(options.Args, func(e *sketch.Expr) bool { return isOption(e.Bare()) }) {
			return in
		}
	}
	return nil
}
