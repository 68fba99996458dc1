package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// builtInRetries describes the retries that the SDK behind a call makes, or returns nil.
// An option of the call itself settles them. Otherwise one that the packages in sight
// give a client does, if they agree.
func (r *runner) builtInRetries(c *call) *trace.BuiltIn {
	sdk := known.SDKOf(c.Callee.Path)
	if sdk == nil || c.Code != nil {
		return nil
	}
	var own, general []int
	for _, fn := range r.optionUsers(sdk, c.Frame.Pkg) {
		for _, use := range optionsIn(fn, sdk) {
			if use.call == c.In {
				own = append(own, use.attempts)
			} else if use.call == nil {
				general = append(general, use.attempts)
			}
		}
	}
	if len(own) > 0 {
		general = own
	}
	switch general = slices.Compact(general); {
	case len(general) == 0:
		return &trace.BuiltIn{Path: sdk.Path, Attempts: sdk.Attempts, Default: true}
	case len(general) == 1 && general[0] > 0:
		return &trace.BuiltIn{Path: sdk.Path, Attempts: general[0]}
	}
	return &trace.BuiltIn{Path: sdk.Path, Unknown: true}
}

// optionUsers returns the functions that may set an option of an SDK.
func (r *runner) optionUsers(sdk *known.SDK, caller *sketch.Package) (users []*sketch.Func) {
	for _, pkg := range r.sight.Around(caller) {
		for _, ref := range slices.Concat(pkg.Uses, references(pkg.Stores)) {
			if _, ok := sdk.Option(ref.Name); ok && pkg.Func(ref.By) != nil && !slices.Contains(users, pkg.Func(ref.By)) {
				users = append(users, pkg.Func(ref.By))
			}
		}
	}
	return users
}

func references(stores []sketch.Store) (refs []sketch.Reference) {
	for _, s := range stores {
		refs = append(refs, s.Reference)
	}
	return refs
}

// An optionUse is a place where an option of an SDK is set.
type optionUse struct {
	attempts int           // 0 if they are no constant
	call     *sketch.Instr // the operation that it is an operand of, if any
}

func optionsIn(decl *sketch.Func, sdk *known.SDK) (uses []optionUse) {
	anyInstr(decl, func(fn *sketch.Func, in *sketch.Instr) bool {
		pkg := fn.Package()
		note := func(name string, operand *sketch.Expr) {
			option, ok := sdk.Option(name)
			if !ok {
				return
			}
			use := optionUse{call: operationGiven(fn, in)}
			if operand != nil && operand.Bare().Op == sketch.Int {
				use.attempts = sdk.AttemptsWith(option, int(operand.Bare().N))
			}
			uses = append(uses, use)
		}
		if in.Kind == sketch.Call {
			var last *sketch.Expr
			if len(in.Src) > 0 {
				last = in.Src[len(in.Src)-1]
			}
			note(pkg.Callees[in.Callee].Name, last)
		}
		for i, dst := range in.Dst {
			if in.Kind == sketch.Assign && dst.Op == sketch.FieldOf {
				note(pkg.Fields[dst.N].Key(), in.Src[i])
			}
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

// operationGiven returns the fallible method call that takes the result of an instruction, or nil.
func operationGiven(fn *sketch.Func, option *sketch.Instr) *sketch.Instr {
	if option.Kind != sketch.Call || len(option.Dst) != 1 {
		return nil
	}
	for i := int(pcOf(fn, option)) + 1; i < len(fn.Code) && fn.Code[i].Kind == sketch.Call; i++ {
		in := &fn.Code[i]
		callee := &fn.Package().Callees[in.Callee]
		for e := range in.Exprs() {
			if e == option.Dst[0] && callee.Method && callee.Traits.Has(sketch.Remote) {
				return in
			}
		}
	}
	return nil
}
