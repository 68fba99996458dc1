package explore

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

// An operation is a call that can fail, as it is reached from one place.
type operation struct {
	operationKey
	trace.Operation // what the call itself shows

	callee *interp.Callee
	code   *sketch.Func
	hook   interp.Sym     // of the function value, if that is unknown
	loops  []*interp.Loop // those around it, outermost first

	// remote means that there is a sign of a server, if only a context.
	remote bool

	silent  bool // it is a helper that keeps its failures to itself
	hasBody bool // its request visibly creates something, or has a body
}

type operationKey struct {
	frame *frame
	in    *sketch.Instr
}

func (op *operation) at() point { return point{Frame: op.frame, At: op.in.At} }

// callIn returns the instruction by which a frame leads to the operation, or nil.
func (op *operation) callIn(outer *frame) *sketch.Instr {
	in := op.in
	for fr := op.frame; fr != nil && fr != outer; fr = fr.Caller {
		in = fr.Call
	}
	return in
}

func (r *runner) isOperation(c *call) bool {
	t := r.trial
	switch {
	case c.In.Kind == sketch.Call && (t.isOperation(c) || t.takesForVerdict(c)):
		return true
	case !walk.MayOperate(c):
		return false
	case effect.TraitsOf(c).Has(sketch.Remote):
		return r.RunsRemoteCode(c)
	case !scan.CanFail(c.Frame.Pkg, &c.Frame.Pkg.Callees[c.In.Callee]), known.Pure(c.Callee.Path):
		return false
	case c.Operand(func(v *value) bool { return v.IsError() || effect.IsFailedResponse(v) }) != nil:
		return false
	}
	// A local operation that is not on trial is a call like any other.
	return t.op == nil || r.operationAt(c).remote
}

// takesForVerdict reports whether a lenient trial takes a call for an operation:
// a callback makes it, and learns only whether it went well.
func (t *trial) takesForVerdict(c *call) bool {
	if !t.lenient || c.Frame.Env == nil || !c.ReturnsOnly(sketch.BoolShape) {
		return false
	}
	return c.Callee.Abstract && c.Code == nil && !known.Standard(c.Callee.Path) || effect.TraitsOf(c).Has(sketch.Remote)
}

func (r *runner) operationAt(c *call) *operation {
	key := operationKey{c.Frame, c.In}
	op := r.operations[key]
	if op != nil && (op.code == c.Code || r.trial.op != nil) {
		return op
	}
	op = &operation{operationKey: key, callee: c.Callee, code: c.Code}
	if c.Hook != nil {
		op.hook = c.Hook.Sym
	}
	op.silent = c.Code != nil && !c.ReturnsError() && c.ResultType(0).Shape != sketch.BoolShape
	op.Operation = trace.Operation{
		Name:      effect.NameOf(c),
		HTTP:      c.ResultType(0).Name == effect.ResponseType.Name && c.ReturnsError(),
		Handshake: c.ResultType(1).Name == effect.ResponseType.Name && c.ReturnsError(),
		Hook:      c.Hook != nil,
		Callback:  c.Hook != nil && c.Hook.Is.Has(interp.Parameter),
		TakesFunc: scan.PassesFunc(c.Frame.Fn, c.In),
		TakesNext: c.Callee.Abstract && effect.TakesNext(c),
		TimesOut:  c.ReturnsOnly(sketch.BoolShape) && c.Operand(mayBeTimeout) != nil,
		Judges:    c.ResultType(len(c.ResultTypes())-2).Shape == sketch.BoolShape,
		TakesData: slices.ContainsFunc(c.In.Src, func(e *sketch.Expr) bool {
			shape := c.Frame.TypeOf(e.Type).Shape
			return shape == sketch.StructShape || shape == sketch.SliceShape
		}),
		SDK: r.explorer.sdks.RetriesOf(c),
	}
	op.OpensBody = op.HTTP && c.Code == nil && (c.Callee.Abstract || known.Standard(c.Callee.Path))
	op.Reach, op.remote = r.reachOf(c)
	op.Opaque = mayHideRetries(c, &op.Operation)
	r.operations[key] = op
	return op
}

// mayBeTimeout allows for a plain number of seconds or milliseconds.
func mayBeTimeout(v *value) bool { return v.Kind == interp.Number && !v.From.Has(origin.Counter) }

// reachOf tells whether a call reaches a server, and whether there is a sign of that.
func (r *runner) reachOf(c *call) (reach trace.Reach, sign bool) {
	traits := effect.TraitsOf(c)
	isOutOfSight := c.Code == nil && c.Callee.Abstract
	isUnix := c.Callee.Path == "net" && c.Operand(func(v *value) bool { return v.Known && v.Text == "unix" }) != nil
	switch {
	case isUnix, effect.SendsNothing(c):
		return trace.Local, false
	case traits.Has(sketch.Remote) && (!isOutOfSight || traits.Has(sketch.HTTP|sketch.Implemented)):
		return trace.Remote, true
	case traits.Has(sketch.Remote), r.trial.lenient:
		return trace.Assumed, true
	case c.Code != nil && traits.Has(sketch.Delegates):
		return trace.Assumed, false
	case !isOutOfSight, c.Callee.Local, c.Hook == nil && known.Standard(c.Callee.Path), traits.Has(sketch.Implemented):
		return trace.Local, false
	}
	return trace.Assumed, c.Hook != nil && c.Hook.Is.Has(interp.Parameter)
}

// discoverHidden takes a helper in which no remote operation has been found for one
// itself, if it may run one in a goroutine.
func (r *runner) discoverHidden(fr *frame, returned []*state) {
	t := r.trial
	if t.op != nil || len(returned) == 0 || fr.Env != nil || fr.InModel() {
		return
	}
	if !fr.Fn.Traits.Has(sketch.Remote) || !fr.ReturnsError() {
		return
	}
	if len(fr.Fn.Closures) == 0 && !scan.Has(fr.Fn, sketch.Go) && !r.callsStarter(fr) {
		return
	}
	if !slices.ContainsFunc(t.found, func(op *operation) bool { return op.remote && !op.silent && op.frame.IsUnder(fr) }) {
		t.discover(r.operationAt(&call{State: returned[0], Frame: fr.Caller, In: fr.Call, Callee: r.CalleeIn(fr.Caller, fr.Call.Callee), Code: fr.Fn}), r.Loops)
	}
}

// callsStarter reports whether a frame calls a function that returns nothing, and
// leaves remote work to a goroutine.
func (r *runner) callsStarter(fr *frame) bool {
	return slices.ContainsFunc(fr.Fn.Code, func(in sketch.Instr) bool {
		if in.Kind != sketch.Call {
			return false
		}
		callee := r.CalleeIn(fr, in.Callee)
		return len(callee.Results) == 0 && callee.Traits.Has(sketch.Remote) && callee.Decl != nil && scan.Has(callee.Decl, sketch.Go)
	})
}

// operate makes an operation fail, if it is the one on trial, or else succeed.
func (r *runner) operate(c *call) {
	t := r.trial
	op, req := r.operationAt(c), r.RequestOf(c)
	onTrial := t.isOperation(c)
	var sent *effect.Sending
	if req != nil && op.HTTP {
		sent = r.SendRequest(c, req)
	} else if onTrial && c.Callee.Readers != 0 {
		sent = r.SendStream(c)
	}
	switch {
	case onTrial:
		r.attempt(c, sent)
	case t.op == nil && t.doubting && len(r.Loops) == 0:
		r.AnswerEitherWay(c)
		return
	case t.op == nil:
		op.hasBody = sent != nil && (!sent.Body.IsNil() || sent.Method.Is.Has(interp.Either) || known.Creates(sent.Method.Text))
		t.discover(op, r.Loops)
	case op.remote:
		r.noteResend(c, sent)
		c.Record(interp.Event{Kind: trace.Call, At: c.At(), Text: op.Name})
	}
	if !onTrial && (c.Code != nil || c.Callee.Abstract) && effect.TraitsOf(c).Has(sketch.Waits) {
		r.MayWait(c)
	}
	r.answer(c, op, req, onTrial && !t.succeeds)
}

// answer gives an operation its results.
func (r *runner) answer(c *call, op *operation, req *value, fails bool) {
	t := r.trial
	answer := r.NewValue(interp.Unknown, op.callee.Sym, origin.Failure)
	if !fails {
		r.fill(c, answer)
	}
	status := http.StatusOK
	if t.isOperation(c) {
		status = cmp.Or(t.status, status)
	}
	errs := fails && (t.status == 0 || !op.HTTP)
	for i := range c.NewResults() {
		typ := c.ResultType(i)
		isResponse := op.HTTP && i == 0 || op.Handshake && i == 1
		switch {
		case typ.Shape == sketch.ErrorShape && errs && effect.Sends(c.Callee.Role):
			c.Results[i] = effect.WrappedFailure
		case typ.Shape == sketch.ErrorShape && errs:
			c.Results[i] = effect.Failure
		case typ.Shape == sketch.ErrorShape:
			c.Results[i] = interp.NilValue
		case isResponse && errs && t.status == 0:
			c.Results[i] = effect.NoResponse
		case isResponse && op.Handshake && !errs:
			c.Results[i] = r.NewResponse(c, http.StatusSwitchingProtocols, false, nil)
		case isResponse:
			c.Results[i] = r.NewResponse(c, status, fails, req)
		case errs && c.ReturnsError() && failsWithZero(c, i):
			c.Results[i] = interp.ZeroOf(typ, c.Frame.Here())
		case typ.Name == effect.RequestType.Name:
			c.Results[i] = r.UnknownOf(typ, c.Frame.Here(), origin.Setting)
		case c.ReturnsOnly(sketch.BoolShape):
			c.Results[i] = interp.BoolOf(!errs)
		default:
			c.Results[i] = r.Derive(typ, interp.Sym(i), answer)
			if errs && !c.ReturnsError() {
				c.Results[i].Is |= interp.Pending
			}
			if errs {
				t.noteBesideError(c, i)
			}
		}
	}
}

// fill makes answer stand for a good answer, and writes it to the operands that take one.
func (r *runner) fill(c *call, answer *value) {
	answer.Sym, answer.From = c.Frame.Here().With(r.Tick), origin.Answer
	for i, arg := range c.Args {
		if i == 0 {
			continue
		}
		answer.From |= arg.From & origin.Item
		if arg.Kind == interp.Pointer || arg.Kind == interp.List || effect.IsDecodedInto(c, i) {
			r.Overwrite(c.State, arg, answer)
		}
	}
	if effect.TakesNext(c) {
		answer.From |= origin.Item
		if !r.trial.isOperation(c) && !c.Hit {
			c.Note(trace.Take, c.At())
		}
	}
}

// failsWithZero reports whether result i of a call that fails is zero. So it is out of
// sight, but for what may describe the failure: a response, a status, a verdict, a delay.
func failsWithZero(c *call, i int) bool {
	t := c.ResultType(i)
	if c.Code == nil {
		isData := t.Shape == sketch.SliceShape || t.Shape == sketch.MapShape || t.Shape == sketch.StringShape
		isItem := (t.Shape == sketch.PointerShape || t.Shape == sketch.InterfaceShape) && effect.TakesNext(c)
		return i == 0 && (isData || isItem)
	}
	return t.Shape != sketch.StructShape && !slices.ContainsFunc(c.Code.Code, func(in sketch.Instr) bool {
		if in.Kind != sketch.Return || i >= len(in.Src) {
			return false
		}
		result := in.Src[i].Bare()
		isZero := result.Op == sketch.Nil || (result.Op == sketch.Int || result.Op == sketch.String) && result.N == 0 && result.S == ""
		return in.Src[len(in.Src)-1].Bare().Op != sketch.Nil && !isZero
	})
}

// cannotReturn reports whether the failing operation knows nothing of an error
// type: it is a retry library's mark, or the project's while the operation is not.
func (r *runner) cannotReturn(t *sketch.Type) bool {
	provenance := r.Code.ProvenanceOf(t.Name)
	if provenance == sketch.Model {
		return true
	}
	return !t.Shape.Abstract() && provenance != sketch.Summary && r.isForeignOperation()
}

// isForeignOperation reports whether the operation on trial is code that knows nothing of the project.
func (r *runner) isForeignOperation() bool {
	switch op := r.trial.op; {
	case op == nil:
		return false
	case op.callee.Abstract:
		return op.HTTP
	default:
		return op.callee.Path != "" && r.Code.ProvenanceOf(op.callee.Path+".") == sketch.Summary
	}
}

// mayHideRetries reports whether an operation's workings are out of sight, and nothing
// is known of the attempts that they make.
func mayHideRetries(c *call, op *trace.Operation) bool {
	switch {
	case op.Reach == trace.Local:
		return false
	case op.SDK != nil:
		return op.SDK.Unknown
	}
	return c.Code != nil || c.Callee.Abstract || !known.Standard(c.Callee.Path)
}
