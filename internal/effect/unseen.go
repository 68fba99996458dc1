package effect

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file makes a call that is known only by its types and its traits.

func isStandard(c *call) bool { return c.Hook == nil && c.Code == nil && known.Standard(c.Callee.Path) }

// isPure reports whether a call computes its results from its operands alone.
func isPure(c *call) bool {
	return describes(c) || isStandard(c) && known.Pure(c.Callee.Path)
}

// isLog reports whether a call takes a message and gives nothing.
func isLog(c *call) bool {
	if c.Code != nil {
		return len(c.In.Dst) == 0 && c.Code.Traits.Has(sketch.Logs) && !c.Code.Traits.Has(sketch.Waits|sketch.Mutates)
	}
	params := c.Params()
	if len(c.In.Dst) > 0 || len(params) == 0 || len(c.In.Src) == 0 {
		return false
	}
	last := c.Frame.TypeOf(c.In.Src[len(c.In.Src)-1].Type)
	if last.Shape == sketch.SliceShape && c.Frame.TypeOf(last.Elem).Shape == sketch.InterfaceShape {
		return true // it is like Printf
	}
	isText := func(v *value) bool { return v.Kind == interp.Text }
	isError := func(v *value) bool { return v.IsError() }
	return len(c.ResultTypes()) == 0 && (slices.ContainsFunc(params, isText) || len(params) == 1 && isError(params[0]))
}

func (w *World) unseen(c *call) {
	pure := isPure(c)
	source := w.sourceOf(c, pure)
	if !pure {
		w.mayDo(c)
	}
	if w.Serving && (!pure || c.Callee.Path == "maps") && c.Operand(isReplyHeader) != nil && c.Callee.Name != "net/http.Header.Del" {
		w.setReplyHeader(c, Indefinite)
	}
	w.mayChange(c, source, pure)
	for i := range c.NewResults() {
		c.Results[i] = w.result(c, c.ResultType(i), source, i)
	}
}

// sourceOf returns a value that stands for all that a call's results can derive from.
func (w *World) sourceOf(c *call, pure bool) *value {
	source := w.NewValue(interp.Unknown, c.Callee.Sym, 0)
	aboutFailure := c.IsGiven(origin.Failure)
	var words []string
	for _, arg := range c.Args {
		id := source.Sym
		source.Absorb(arg)
		if !pure && aboutFailure && !arg.From.Has(origin.Failure) && !arg.Is.Has(interp.Literal) {
			source.Sym = id // so that a verdict on the failure is the same in each round
		}
		if r := w.RecordOf(c.State, arg); arg.Kind == interp.Object || len(r.Entries) > 0 {
			content := contentOf(arg, r)
			source.Absorb(&content)
			source.AddParts(w.nestedParts(c.State, r))
		}
		if aboutFailure && arg.Label() != "" {
			words = append(words, arg.Label())
		}
	}
	source.From &^= origin.Unit | origin.Table | origin.Cap | origin.Overflow | origin.Default
	source.Via = 0
	source.SetSlip(nil)
	if c.Callee.Short == "Error" && c.Callee.Method && (source.From.Has(origin.Failure|origin.Status) || w.AfterFailure(c.State)) {
		source.From |= origin.Content | origin.Failure
	}
	if aboutFailure {
		if c.Code == nil && c.Hook == nil {
			words = append(words, c.Callee.Short)
		}
		source.Name = strings.Join(words, " ")
	}
	if c.Hook != nil {
		source.Absorb(c.Hook)
	}
	if !pure {
		w.addSurroundings(source, c, aboutFailure)
	}
	return source
}

// addSurroundings adds what an impure call draws on besides its operands.
func (w *World) addSurroundings(source *value, c *call, aboutFailure bool) {
	if fresh := w.freshness(c, source, aboutFailure); fresh != 0 {
		source.Sym, source.From = source.Sym.With(w.Tick).With(c.Frame.Here()), source.From|fresh
	}
	callee := c.Callee
	switch {
	case !w.Trying:
		source.From |= origin.Setting
	case aboutFailure && (!callee.Abstract || callee.Method && c.Arg(0).From.Has(origin.Failure)):
	case isStandard(c) && !callee.Abstract:
		source.From |= origin.Shared
	default:
		source.From |= origin.Unseen
	}
	if isGetter := callee.Method && len(c.Args) == 1; !aboutFailure && (isGetter || source.Name == "") {
		source.Name = callee.Short
	}
}

// freshness tells why the results of a call differ each time, if they do.
func (w *World) freshness(c *call, source *value, aboutFailure bool) origin.Set {
	t := c.ResultType(0)
	isThing := t.Shape == sketch.StringShape || t.Shape >= sketch.StructShape && t.Shape < sketch.ErrorShape
	switch {
	case TraitsOf(c).Has(sketch.Random) && !aboutFailure:
		source.SetMade(c.At())
		return origin.Random
	case source.From.Has(origin.Failure | origin.Answer | origin.Random):
		return 0
	case TakesNext(c):
		takes.assume(c)
		if isThing || isStandard(c) || len(c.ResultTypes()) > 1 {
			c.Note(trace.Take, c.At())
		} else if c.Callee.Method {
			// A cursor has moved on, and what is read from it is the new item.
			w.Poke(c.State, c.Arg(0), ContentField, w.NewValue(interp.Unknown, c.Frame.Here().With(w.Tick), origin.Item))
		}
		return origin.Item
	case !isThing || !c.Callee.Method:
		return 0
	case picks.assume(c):
		c.Note(trace.Pick, c.At())
		return origin.Pick
	case c.Code != nil && c.Code.Traits.Has(sketch.Mutates):
		return origin.Pick // its receiver may have moved on
	case w.AfterFailure(c.State) && c.Callee.Abstract && len(c.Args) == 1 && t.Shape == sketch.StringShape && c.ReturnsError():
		return origin.Pick // after a failure, the site asks a provider where to turn
	}
	return 0
}

// contentOf returns a value that stands for what an object holds.
func contentOf(v *value, r *interp.Record) (content value) {
	for _, e := range r.Entries {
		if e.Name == spentField || e.Name == exposedField || e.Name == closedField {
			continue
		}
		content.Absorb(e.Value)
		if e.Key != nil && e.Key.Known && v.TypeName() != headerType.Name {
			content.AddParts([]interp.Part{{Name: e.Name, Value: e.Value}})
		}
	}
	if r.Rest != nil {
		content.Absorb(r.Rest)
	}
	content.Name = ""
	return content
}

// nestedParts returns the entries of the maps that a map holds, as in a JSON body.
func (w *World) nestedParts(st *state, r *interp.Record) (parts []interp.Part) {
	for _, e := range r.Entries {
		if e.Key != nil && e.Value.Kind == interp.Object {
			content := contentOf(e.Value, w.RecordOf(st, e.Value))
			parts = interp.AddParts(parts, content.Parts())
		}
	}
	return parts
}

// mayDo records what an impure call may do besides computing its results.
func (w *World) mayDo(c *call) {
	if f := c.Operand(isWaitingFunc); f != nil && c.Code == nil {
		c.Waits(trace.Opaque, c.At(), w.UnknownOf(interp.DurationType, f.Sym, origin.Unseen))
	}
	if isStandard(c) {
		return
	}
	if isLog(c) {
		c.Note(trace.Log, c.At())
		return
	}
	if w.Trying {
		c.Record(interp.Event{Kind: trace.Unseen, At: c.At(), Text: NameOf(c)})
	}
	waited := w.MayWait(c)
	if TraitsOf(c).Has(sketch.Logs) || len(c.In.Dst) == 0 && !waits.about(c) && (c.Hook == nil || len(c.Args) > 0) && !closes(c) {
		c.Note(trace.Log, c.At())
	}
	if w.mayCorrect(c) && !(waited && waits.about(c)) {
		c.Note(trace.Write, c.At())
	}
	if c.Callee.Method && c.Arg(0).From.Has(origin.Failure) && c.ResultType(0).Shape == sketch.DurationShape {
		c.Note(trace.AskError, c.At())
	} else if c.IsGiven(origin.Advice) || c.Operand(IsFailedResponse) != nil {
		c.Note(trace.HandOn, c.At())
	}
}

// isWaitingFunc reports whether v is a closure that blocks, and so may make any call do so that it is handed to.
func isWaitingFunc(v *value) bool {
	return v.Kind == interp.Func && v.Target().Code != nil && v.Target().Code.Traits.Has(sketch.Waits)
}

func isMutatingFunc(v *value) bool {
	return v.Kind == interp.Func && v.Target().Code != nil && v.Target().Code.Traits.Has(sketch.Mutates)
}

// givesVerdict reports whether a call gives nothing, or no more than yes or no.
func givesVerdict(c *call) bool {
	shape := c.ResultType(0).Shape
	return len(c.ResultTypes()) == 0 || shape == sketch.BoolShape || shape == sketch.ErrorShape
}

// MayWait records the wait that a call may make, and reports whether it can make one.
func (w *World) MayWait(c *call) bool {
	traits, shape := TraitsOf(c), c.ResultType(0).Shape
	length := c.Operand((*value).IsDuration)
	switch {
	case shape == sketch.ChanShape, shape == sketch.DurationShape:
		return false // the wait is left to the caller
	case waits.assume(c):
		if length != nil {
			c.Waits(trace.Timer, c.At(), length)
			return true
		}
	case !givesVerdict(c) && c.Code == nil:
		return false
	case traits.Has(sketch.Waits):
	case !c.Callee.Abstract || c.Code != nil || traits.Has(sketch.Implemented):
		return false
	case !isHandedWait(c):
		return false
	}
	unseen := w.Derive(interp.DurationType, c.Frame.Here(), c.Args...)
	unseen.From = unseen.From&(origin.Advice|origin.Failure) | origin.Unseen
	unseen.SetSlip(nil)
	if !c.IsGiven(origin.Status|origin.Advice) && c.Operand(IsFailedResponse) == nil {
		unseen.From &^= origin.Failure
	}
	c.Waits(trace.Opaque, c.At(), unseen)
	return true
}

// isHandedWait reports whether an abstract call is handed a duration or the number
// of the attempt, or takes and gives nothing.
func isHandedWait(c *call) bool {
	if len(c.Params()) == 0 {
		return len(c.ResultTypes()) == 0
	}
	return slices.ContainsFunc(c.Params(), func(v *value) bool { return v.IsDuration() || isAttemptNumber(v) })
}

func isAttemptNumber(v *value) bool {
	return v.Kind == interp.Number && !v.From.Has(origin.Status|origin.Length) && (v.Via != 0 || v.From.Has(origin.Counter) || v.Known && !v.Is.Has(interp.Literal))
}

// mayCorrect reports whether a call may be made to change something.
func (w *World) mayCorrect(c *call) bool {
	switch {
	case c.Operand(isMutatingFunc) != nil && !c.IsGiven(origin.Failure):
		return true
	case closes(c), !givesVerdict(c), c.IsGiven(origin.Failure), TraitsOf(c).Has(sketch.Implemented) && len(c.ResultTypes()) == 0:
		return false
	case c.Code != nil:
		return c.Code.Traits.Has(sketch.Mutates | sketch.Hooks | sketch.Delegates)
	}
	return len(c.ResultTypes()) > 0 || len(c.Params()) == 0
}

// mayChange applies what a call may write through its operands.
func (w *World) mayChange(c *call, source *value, pure bool) {
	if pure {
		return
	}
	if isLog(c) {
		// It may close what it is handed, and need the message only if that fails.
		for _, arg := range c.Args {
			w.close(c.State, arg)
		}
		return
	}
	standard := isStandard(c)
	for i, arg := range c.Args {
		isReceiver := i == 0 && c.Callee.Method
		if !standard {
			w.Rewind(c.State, arg)
			w.handOver(c, arg)
		}
		switch {
		case isReceiver, fillsNothing(c):
		case c.Hook != nil && !w.Trying && arg.Kind == interp.Object && w.Code.ProvenanceOf(arg.TypeName()) != sketch.Summary:
			// It is an option, and may set any number or function.
			kept := slices.DeleteFunc(slices.Clone(w.RecordOf(c.State, arg).Entries), func(e interp.Entry) bool { return e.Value.Kind != interp.Object })
			w.SetRecord(c.State, arg, &interp.Record{Entries: kept, Rest: &value{Sym: arg.Essence(), From: origin.Setting | origin.Join}})
		case arg.Kind == interp.Pointer, IsDecodedInto(c, i):
			w.Overwrite(c.State, arg, source)
		}
	}
}

// fillsNothing reports whether a call only yields the error of an operation that has failed.
func fillsNothing(c *call) bool { return c.Arg(0).Is.Has(interp.Pending) && c.ReturnsError() }

// IsDecodedInto reports whether operand i of a call is a pointer to a struct of any
// type at all, which a call that gives just an error is there to fill.
func IsDecodedInto(c *call, i int) bool {
	if i >= len(c.In.Src) || i != len(c.Args)-1 || !c.ReturnsOnly(sketch.ErrorShape) {
		return false
	}
	operand := c.In.Src[i]
	if t := c.Frame.TypeOf(operand.Type); t.Shape == sketch.InterfaceShape && len(t.Methods) == 0 {
		// A helper passes on what its caller has given it to fill.
		return c.Args[i].Kind == interp.Object && c.Code == nil && c.Arg(0).From.Has(origin.Answer|origin.Failure)
	}
	return operand.Op == sketch.Document && c.Frame.TypeOf(operand.Type).Shape == sketch.PointerShape
}

// handOver notes what code out of sight can do with a callback, a request or a response.
func (w *World) handOver(c *call, v *value) {
	for _, item := range v.Items() {
		w.handOver(c, item)
	}
	switch {
	case v.Kind == interp.Func && len(c.Args) == 2 && c.Args[0].IsNil():
		// It is to visit a chain of errors that is empty.
	case v.Kind == interp.Func && (c.IsGiven(origin.Failure) || w.AfterFailure(c.State) && c.Operand(w.IsErrorObject) != nil):
		w.Escape(c.State, v, origin.Failure)
	case v.Kind == interp.Func:
		w.Share(c.State, v)
	case v.TypeName() == RequestType.Name:
		if body := w.Peek(c.State, v, "Body"); body != nil && (c.Code == nil || mentionsBody(c.Code)) {
			w.expose(c.State, body)
		}
		if c.Code == nil && c.Callee.Abstract || c.Code != nil && c.Code.Traits.Has(sketch.Random|sketch.HTTP) {
			w.openHeaders(c.State, v)
		}
	default:
		w.close(c.State, v)
	}
}

func (w *World) result(c *call, t *sketch.Type, source *value, i int) *value {
	if v := w.relayed(c, t); v != nil {
		return v
	}
	if t.Shape == sketch.ErrorShape {
		return w.errorResult(c, source)
	}
	v := w.Derive(t, interp.Sym(i), source)
	v.Is |= c.Arg(0).Is & interp.Pending
	isAbstract := c.Callee.Abstract && c.Code == nil
	switch {
	case t.Shape == sketch.BoolShape && c.Hook != nil, t.Shape == sketch.IntShape && t.Name != "" && isAbstract && v.From.Has(origin.Unseen):
		v.Is |= interp.Verdict
	case measures(c):
		v.From |= origin.Length
	case t.Shape == sketch.TimeShape && isAbstract && !source.From.Has(origin.Failure):
		return w.clockReading()
	case t.Shape == sketch.DurationShape && isAbstract && c.Operand((*value).IsDuration) == nil && c.IsGiven(origin.Clock):
		v.From = v.From&^origin.Unseen | origin.Clock
	case describes(c) && c.Arg(0).IsSentinel() && c.Arg(0).Text != "":
		return interp.TextOf(c.Arg(0).Text)
	case t.Shape == sketch.StringShape || t.Name == urlType.Name:
		v.Text = textFrom(c)
	case t.Shape.Nilable():
		w.renew(c.State, v)
		if isStandard(c) && strings.HasPrefix(c.Callee.Short, "New") && len(c.Args) > 0 {
			v.Inner = c.Args[0] // an encoder writes to its buffer
		}
	}
	return v
}

// relayed returns a result that is one of the operands, or is part of one. It is nil otherwise.
func (w *World) relayed(c *call, t *sketch.Type) *value {
	length := c.Operand((*value).IsDuration)
	switch {
	case c.Callee.Method && t.Name != "" && t.Name == c.Arg(0).TypeName() && w.Code.ProvenanceOf(t.Name) == sketch.Model:
		return c.Arg(0) // a builder's method that the model leaves out
	case length != nil && !isStandard(c) && (t.Shape == sketch.ChanShape && len(c.Args) <= 2 || t.Shape.Nilable() && ticks.assume(c)):
		return w.newTimer(c, t, length, ticksOn(c))
	case t.Shape == sketch.ChanShape && c.Callee.Method:
		return w.Peek(c.State, c.Arg(0), "C")
	case t.Name == RequestType.Name:
		return c.Operand(func(v *value) bool { return v.TypeName() == t.Name }) // signed, or with a context
	case t.Shape == sketch.ContextShape:
		return w.ContextIn(c)
	case t.Shape == sketch.BoolShape && isStandard(c) && len(c.In.Src) == 1 && c.Frame.TypeOf(c.In.Src[0].Type).Shape == sketch.ErrorShape && c.Arg(0).IsNil():
		return interp.False // nil is no error of any kind
	case t.Shape == sketch.BoolShape && c.Callee.Path == "reflect" && c.Callee.Method && c.IsGiven(origin.Failure):
		return interp.False // the failure is opaque, and stands for all that it may hold
	case t.Shape == sketch.BoolShape && c.Arg(0).Is.Has(interp.Pending) && waits.about(c):
		return interp.True // the failed operation has finished
	}
	return nil
}

// errorResult returns the error of a call: nil, unless the call has to do with the
// failure or may be the one that gives up.
func (w *World) errorResult(c *call, source *value) *value {
	cause := c.Operand((*value).IsError)
	alone := len(c.ResultTypes()) == 1
	judges := alone && c.Callee.Abstract && !isStandard(c) && !closes(c)
	isFailedAnswer := func(v *value) bool { return v.From.Has(origin.Failure) && v.Kind != interp.Number }
	switch {
	case c.Operand(func(v *value) bool { return v.Is.Has(interp.Pending) }) != nil:
		return Failure
	case cause == nil && c.Code != nil && c.Operand(w.IsErrorObject) != nil:
		return c.Operand(w.IsErrorObject)
	case cause != nil && c.Hook == nil:
		return &value{Kind: interp.Error, Sym: source.Sym, From: cause.From, Inner: cause}
	case cause != nil:
		return w.Derive(interp.AnyType, c.Callee.Sym, source)
	case (judges || alone && c.Code != nil) && c.Operand(IsFailedResponse) != nil:
		return &value{Sym: source.Sym, From: origin.Failure}
	case alone && c.Operand(isFailedAnswer) != nil && TraitsOf(c).Has(sketch.Waits):
		return &value{Sym: source.Sym, From: origin.Failure | origin.Unseen} // it waits, or says that this is no time to
	case judges && (c.Operand(isAttemptNumber) != nil || TraitsOf(c).Has(sketch.Waits)):
		return w.Derive(interp.AnyType, c.Callee.Sym, source)
	case makesError(c) && c.Operand((*value).IsNil) == nil:
		return &value{Kind: interp.Error, Sym: c.Frame.Here(), From: source.From & (origin.Failure | origin.Status)}
	}
	return interp.NilValue
}

// NameOf names a call as its source does: "net.Dial", "db.Ping", "Chat.Completions.New".
func NameOf(c *call) string {
	callee := c.Callee
	if stub := c.Frame; known.CarriesRPC(callee.Name) && stub.Caller != nil && stub.Call.Calls() && stub.Call.X == nil {
		method := interp.NewCallee(&stub.Caller.Pkg.Callees[stub.Call.Callee])
		return NameOf(&call{Frame: stub.Caller, In: stub.Call, Callee: method})
	}
	if c.Hook != nil && c.Hook.Name != "" && !c.Hook.From.Has(origin.Failure) {
		return c.Hook.Name
	}
	if !callee.Method || c.In.X != nil || len(c.In.Src) == 0 {
		if callee.Path == "" || callee.Path == c.Frame.Pkg.Path || callee.Method {
			return callee.Short
		}
		return known.PackageName(callee.Path) + "." + callee.Short
	}
	name := callee.Short
	for e := c.In.Src[0].Bare(); ; e = e.X.Bare() {
		switch {
		case e.Op == sketch.Address || e.Op == sketch.Deref:
		case e.Op == sketch.FieldOf && c.Frame.Pkg.Fields[e.N].Exported:
			name = c.Frame.Pkg.Fields[e.N].Name + "." + name
		case e.Op == sketch.FieldOf && name == callee.Short && isEmbeddedFor(callee, &c.Frame.Pkg.Fields[e.N]):
		case name != callee.Short:
			return name
		case e.Op == sketch.FieldOf:
			return c.Frame.Pkg.Fields[e.N].Name + "." + name
		default:
			return strings.TrimPrefix(variableName(c.Frame.Fn, e)+"."+name, ".")
		}
	}
}

// isEmbeddedFor reports whether a field has the name of the type that declares a method.
func isEmbeddedFor(method *interp.Callee, f *sketch.Field) bool {
	return method.Name == sketch.PathOf(f.Owner)+"."+f.Name+"."+method.Short
}

func variableName(fn *sketch.Func, e *sketch.Expr) string {
	if e.Op == sketch.Global {
		return e.S[strings.LastIndexByte(e.S, '.')+1:]
	}
	if e.Op != sketch.Local {
		return ""
	}
	for range e.Up {
		fn = fn.Parent()
	}
	return fn.Vars[e.N].Name
}
