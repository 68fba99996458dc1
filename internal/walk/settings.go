package walk

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/link"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file gives values to the fields and package variables that were set out of
// the path being run: what the project's constructors and initializers give them.

// mostMakers is how many functions may make a struct for its fields to be known.
const mostMakers = 3

// mostCallersUp is how far up from a maker the value of a field is looked for.
const mostCallersUp = 2

// made is what running a function with no arguments leaves.
type made struct {
	*Runner
	end *state // nil if it could not be run
}

// run runs a function on its own, once for the whole package.
func (x *Scope) run(fn *sketch.Func) *made {
	m := x.made[fn]
	if m != nil {
		return m
	}
	m = &made{Runner: x.runnerOn(x.program.NewLasting(fn.Name))}
	x.made[fn], m.NoDefaults = m, true
	fr := m.Frame(interp.FrameKey{Fn: fn})
	args := make([]*value, fn.Params)
	if last := fn.Params - 1; last >= 0 && isListOfOptions(fr, fn.Vars[last].Type) {
		args[last] = interp.NilValue
	}
	for _, depth := range []int{DeepestRoutine, Shallowest} {
		if m.Try(EntryBudget, depth, func() {
			st := m.NewState()
			st.Returns(args...)
			if ends := m.Activate(fr, []*state{st}); len(ends) > 0 {
				m.end = m.joinEnds(ends)
				m.Freeze(m.end)
			}
		}) == nil {
			break
		}
	}
	return m
}

func isListOfOptions(fr *frame, id sketch.TypeID) bool {
	t := fr.TypeOf(id)
	elem := fr.TypeOf(t.Elem).Shape
	return t.Shape == sketch.SliceShape && (elem == sketch.FuncShape || elem == sketch.InterfaceShape)
}

// joinEnds joins the ways in which a function returns, or those with a nil error if there are any.
func (r *Runner) joinEnds(ends []*state) *state {
	fails := func(st *state) bool { return len(st.Results) < 2 || !st.Results[len(st.Results)-1].IsNil() }
	if good := slices.DeleteFunc(slices.Clone(ends), fails); len(good) > 0 {
		ends = good
	}
	ends = r.withLoops(ends)
	for _, st := range ends[1:] {
		for i := range min(len(ends[0].Results), len(st.Results)) {
			ends[0].Results[i] = r.Join(ends[0].Results[i], st.Results[i])
		}
	}
	return r.JoinAll(ends)
}

// withLoops narrows the ends of a maker to those that keep a function with a loop in what
// it makes, if there are any, as the settings are taken to allow retries.
func (r *Runner) withLoops(ends []*state) []*state {
	loops := func(e interp.Entry) bool {
		return e.Value.Kind == interp.Func && e.Value.Target().Code != nil && scan.Has(e.Value.Target().Code, sketch.Loop)
	}
	keeps := slices.DeleteFunc(slices.Clone(ends), func(st *state) bool {
		return len(st.Results) == 0 || !slices.ContainsFunc(r.RecordOf(st, st.Results[0]).Entries, loops)
	})
	if len(keeps) == 0 {
		return ends
	}
	return keeps
}

// field reads a field of a struct that was made out of sight.
func (r *Runner) field(at point, rest *value, f *sketch.Field, t *sketch.Type) *value {
	from, name := rest.From&^origin.Default, f.Name
	var flags interp.Flags
	switch provenance := r.Code.ProvenanceOf(f.Owner); {
	case rest.IsNil() && t.Shape == sketch.IntShape:
		return interp.ZeroNumber
	case t.Shape == sketch.ErrorShape && rest.Is.Has(interp.Pending):
		return effect.Failure
	case t.Shape == sketch.ErrorShape && from.Has(origin.Answer):
		return interp.NilValue
	case t.Shape == sketch.StructShape && rest.Is.Has(interp.Pending):
		flags = interp.Pending // an embedded struct may have the method that yields the error
	case from.Has(origin.Failure) && provenance == sketch.Project:
		name = "" // what the project calls it says nothing of the failure
	case from.Has(origin.Failure | origin.Answer):
	case provenance == sketch.Model && (at.Frame.InModel() || t.Shape == sketch.ChanShape):
		from |= origin.Setting | origin.Unseen // a library's object that was made out of sight
	case provenance == sketch.Summary, provenance == sketch.Model:
		from |= origin.Setting
	default:
		use := r.Sight.UseOf(f)
		if v := r.setting(rest, f, t, use); v != nil {
			return v
		}
		if use == link.Changing && r.isLibrarys(t.Name) && r.soleConstant(f.Key(), f.Owner) != nil {
			return r.soleConstant(f.Key(), f.Owner)
		}
		if from |= origin.Setting; use == link.Changing || use == link.Tally {
			from |= origin.Shared
		}
		if use == link.Unset && r.isHook(t) && !r.NoDefaults {
			flags, r.UsedUnsetHook = interp.Optional, true
		}
	}
	v := r.UnknownOf(t, rest.Sym.With(interp.SymOf(f.Name)), from)
	if v.Name, v.Is = name, flags; rest.TypeName() == "net/url.URL" {
		v.Text = rest.Text
	}
	return v
}

// isHook reports whether a type is a function, or an interface of the project that stands for one.
func (r *Runner) isHook(t *sketch.Type) bool {
	return t.Shape == sketch.FuncShape || len(t.Methods) == 1 && t.Shape == sketch.InterfaceShape && r.Code.ProvenanceOf(t.Name) == sketch.Project
}

// setting returns what the project sets a field to, or nil if that is not one thing.
func (r *Runner) setting(rest *value, f *sketch.Field, t *sketch.Type, use link.Use) *value {
	setters := r.Sight.Setters(f)
	isOpen := f.Exported || slices.ContainsFunc(setters, func(fn *sketch.Func) bool { return !slices.Contains(r.Sight.Makers(f.Owner), fn) }) && use != link.Tally
	if use > link.Tally || isOpen && r.NoDefaults && t.Shape < sketch.StructShape {
		return nil
	}
	var v *value
	switch {
	case rest.Kind == interp.Unknown && rest.Inner != nil && rest.Inner.Kind == interp.Object:
		v = r.Peek(r.NewState(), rest.Inner, f.Name)
	case r.making:
		return nil // one maker is not run for the sake of another
	default:
		v = r.madeField(f, setters)
	}
	if v != nil && v.From.Has(origin.Default) {
		if isOpen = true; r.NoDefaults {
			return nil
		}
	}
	if v == nil && !isOpen && (len(setters) == 0 || use == link.Tally && r.startsAtZero(f)) && t.Shape < sketch.StringShape && t.Shape != sketch.TimeShape {
		v = interp.ZeroOf(t, 0)
	}
	// A maker may have copied a zero from settings that its callers fill in.
	if v == nil || !r.isDefinite(v, isOpen || v.Kind == interp.Number && len(setters) > 0 && use != link.Tally) {
		return nil
	}
	switch {
	case v.Kind == interp.Object && r.Code.ProvenanceOf(v.TypeName()) == sketch.Project, v.Kind == interp.Unknown:
		// Its own fields may have changed since, so it only suggests what they hold.
		made := v
		v = r.NewValue(interp.Unknown, rest.Sym.With(interp.SymOf(f.Name)), origin.Setting)
		v.Type, v.Inner, v.Name = made.Type, made, f.Name
	case v.Kind == interp.Number && use != link.Tally:
		v = v.Edit()
		if v.Name = f.Name; isOpen {
			v.From |= origin.Default
		}
	}
	r.UsedDefaults = r.UsedDefaults || isOpen && v.Known
	return v
}

// startsAtZero reports whether no maker gives a field a value.
func (r *Runner) startsAtZero(f *sketch.Field) bool {
	makers := r.Sight.Makers(f.Owner)
	return !slices.ContainsFunc(r.Sight.Setters(f), func(fn *sketch.Func) bool { return slices.Contains(makers, fn) })
}

// isDefinite reports whether a value that a maker gives a field tells what it holds later.
// If callers can set the field, a zero is only the lack of a choice, and a text is of
// use only if it is the address of a real server.
func (r *Runner) isDefinite(v *value, isOpen bool) bool {
	switch v.Kind {
	case interp.Bool, interp.Number:
		return v.Exact() && (v.Lo != 0 || !isOpen)
	case interp.Text:
		url := retry.URLOf(v.Text)
		return v.Known && v.Text != "" && (!isOpen || url.Host() != "") && !known.LocalURL(url)
	case interp.List:
		return len(v.Items()) > 0 && (v.Items()[0].Kind == interp.Number || v.Items()[0].Kind == interp.Func)
	case interp.Object:
		return v.Type != nil && v.Type.Shape != sketch.MapShape && !strings.HasPrefix(v.Type.Name, "bytes.")
	case interp.Unknown:
		return v.Type != nil && v.Type.Name != "" && v.Type.Shape == sketch.PointerShape && !v.Is.Has(interp.Either)
	}
	return v.Kind == interp.Func
}

// madeField returns the value that all makers give a field. Where one takes that
// from its caller, it asks the callers in this package.
func (r *Runner) madeField(f *sketch.Field, setters []*sketch.Func) *value {
	v, ok := r.settings[*f]
	if ok {
		return v
	}
	r.making = true
	defer func() { r.making = false }()
	makers := r.Sight.Makers(f.Owner)
	makers = slices.DeleteFunc(slices.Clone(setters), func(fn *sketch.Func) bool { return !slices.Contains(makers, fn) })
	v = r.agreedValue(f, makers)
	for up := range mostCallersUp {
		if v != nil && (!v.From.Has(origin.Setting) || v.Kind == interp.Object) {
			break
		}
		if up == 0 && slices.ContainsFunc(makers, func(fn *sketch.Func) bool { return len(r.Sight.Users(fn)) == 0 }) {
			break // what the others are given says nothing of this one
		}
		var users []*sketch.Func
		for _, maker := range makers {
			users = append(users, r.Sight.Users(maker)...)
		}
		v, makers = cmp.Or(r.agreedValue(f, users), v), users
		if up > 0 && v != nil && v.Known {
			v = v.Tagged(origin.Default) // it has been kept in a configuration on the way
		}
	}
	r.settings[*f] = v
	return v
}

func (r *Runner) agreedValue(f *sketch.Field, makers []*sketch.Func) (agreed *value) {
	if len(makers) > mostMakers {
		return nil
	}
	for _, maker := range makers {
		m := r.run(maker)
		if m.end == nil {
			return nil
		}
		found := false
		for _, record := range m.Objects(m.end, f.Owner) {
			v := record.Get(f.Name)
			if v == nil {
				continue
			}
			if found = true; agreed != nil && !isSameSetting(agreed, v) {
				return nil
			}
			agreed = v
		}
		if !found {
			return nil
		}
	}
	return agreed
}

func isSameSetting(a, b *value) bool {
	if a.Kind == interp.Object && b.Kind == interp.Object {
		return a.Essence() == b.Essence()
	}
	return a.Sym == b.Sym
}

// global reads a package variable.
func (r *Runner) global(st *state, name string, t *sketch.Type) *value {
	id, short := interp.SymOf(name), name[strings.LastIndexByte(name, '.')+1:]
	init := r.Code.Func(sketch.PathOf(name), name)
	switch {
	case t.Shape == sketch.ErrorShape:
		return r.sentinel(name, init)
	case name == "net/http.NoBody":
		return interp.NilValue
	case name == "crypto/rand.Reader":
		return &value{Sym: id, From: origin.Random}
	}
	from, flags := origin.Setting, interp.Flags(0)
	switch {
	case init == nil || init.Code == nil:
	case r.isLibrarys(name) && r.soleConstant(name, name) != nil:
		return r.soleConstant(name, name)
	// What refuses a caller is often a stub that a deployment replaces.
	case r.Sight.Reassigned(name, t), r.Serving && t.Shape == sketch.FuncShape:
		from |= origin.Shared
	case t.Shape == sketch.FuncShape && r.startsNil(init):
		if !r.NoDefaults {
			flags = interp.Optional
		}
	default:
		if v := r.initial(init, token.IsExported(short) && init.Package().Provenance != sketch.Model); v != nil {
			return v
		}
	}
	v := r.UnknownOf(t, id, from)
	v.Is |= flags
	if v.Name = short; from.Has(origin.Shared) {
		r.SetGlobal(st, name, v) // so that an assignment on one branch is joined with it
	}
	return v
}

func (r *Runner) startsNil(init *sketch.Func) bool {
	end := r.run(init).end
	return end != nil && end.Results[0].IsNil()
}

func (r *Runner) sentinel(name string, init *sketch.Func) *value {
	err := &value{Kind: interp.Error, Sym: interp.SymOf(name), Name: name[strings.LastIndexByte(name, '/')+1:]}
	if init != nil && init.Package().Provenance == sketch.Project && init.Code != nil {
		if m := r.run(init); m.end != nil {
			if first := m.end.Results[0]; first.IsSentinel() {
				return first
			} else if first.Kind == interp.Error {
				err.Text = first.Text
			}
		}
		err.Is = interp.Declared
	}
	return err
}

// initial returns the first value of a package variable as others may have left it:
// an empty map is there to be filled, and a configuration to be loaded.
func (r *Runner) initial(init *sketch.Func, exported bool) *value {
	m := r.run(init)
	if m.end == nil {
		return nil
	}
	v := m.end.Results[0]
	switch {
	case v.Kind == interp.Unknown || v.Kind <= interp.Text && !v.Known && !v.IsNil():
		return nil
	case v.Kind == interp.Number && exported && !r.NoDefaults && v.Lo != 0:
		v, r.UsedDefaults = v.Edit(), true
		v.From, v.Name = v.From|origin.Default, init.Name[strings.LastIndexByte(init.Name, '.')+1:]
		return v
	case v.Kind <= interp.Text && exported:
		return nil
	case v.Kind != interp.Object || v.Type == nil || r.IsErrorObject(v) || init.Package().Provenance == sketch.Model:
		return v
	}
	isEmpty := len(m.RecordOf(m.end, v).Entries) == 0
	switch {
	case v.Type.Shape == sketch.MapShape && isEmpty:
		return r.UnknownOf(v.Type, interp.SymOf(init.Name), origin.Shared)
	case v.Type.Shape != sketch.MapShape && r.Code.ProvenanceOf(v.Type.Name) == sketch.Project && (isEmpty || exported):
		suggested := r.UnknownOf(v.Type, interp.SymOf(init.Name), origin.Setting)
		suggested.Inner = v
		return suggested
	}
	return v
}

// Construct runs the call at a goal that has been reached, and returns the struct that it makes, or
// nil. The state holds what is sure of that when its methods are called.
func (r *Runner) Construct(w *Goal) (st *state, made *value) {
	code := r.CalleeIn(w.Frame, w.In.Callee).Decl
	if code == nil || code.Code == nil {
		return nil, nil
	}
	r.Try(EntryBudget, DeepestRoutine, func() {
		start := w.State.Clone()
		w.Frame.PC = w.PC
		start.Returns(r.EvalAll(start, w.Frame, w.In.Src)...)
		if ends := r.Activate(r.Frame(interp.FrameKey{Fn: code, Caller: w.Frame, Call: w.In}), []*state{start}); len(ends) > 0 {
			if st = r.joinEnds(ends); st.Results[0].Kind == interp.Object {
				made = st.Results[0]
				r.Unsettle(st, r.mayDiffer)
			}
		}
	})
	return st, made
}

// mayDiffer reports whether a field may come to hold another value than its struct is made with.
// As for any other run, a zero that the maker puts where callers can set it is only the lack of a choice.
func (r *Runner) mayDiffer(f *sketch.Field, v *value) bool {
	if r.Sight.Changes(f) {
		return true
	}
	if !v.Equals(0) || !token.IsExported(f.Name) {
		return false
	}
	own := r.madeField(f, r.Sight.Setters(f))
	return own != nil && own.Equals(0)
}
