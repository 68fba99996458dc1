package resend

import (
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

// A trial runs a function from its first send on, which has one outcome. A state
// is Hit once it has sent a body.
type trial struct {
	walk.Hooks
	first  *walk.Goal
	status int // 0 for an error

	body     *interp.Value // of the first send
	sends    []*send       // those after the first
	statuses []int         // the failures that the code tells apart
}

// A send sums up the paths that make one call.
type send struct {
	trace.SecondSend
	at     interp.Point
	madeUp bool // the request is one that the function is taken to be handed
	spent  bool // on all of them
}

// run reports whether the trial could be run to its end.
func (t *trial) run() bool {
	r, g := t.R, t.first
	r.Hooks, r.Scene = t, effect.Scene{Trying: true, Fails: t.status != http.StatusOK, Status: t.status, Lasting: true}
	return r.Try(walk.EntryBudget+4*len(g.Fn.Code), walk.DeepestRoutine, func() {
		r.Resume(g.Frame)
		f := r.NewFlow(g.Frame)
		f.Send(g.PC, g.State.Clone())
		r.Run(f, g.PC, int32(len(g.Fn.Code)))
	}) == nil
}

func (t *trial) sendAt(at interp.Point) *send {
	if i := slices.IndexFunc(t.sends, func(s *send) bool { return s.at == at }); i >= 0 {
		return t.sends[i]
	}
	return nil
}

// Follows follows the helpers that may send a body, restore one, or judge the failure.
func (t *trial) Follows(c *interp.Call) bool {
	if c.In.Kind == sketch.Go || !t.R.CanFollow(c) {
		return false
	}
	matters := c.Env != nil || c.Callee.Readers != 0 || c.IsGiven(origin.Failure|origin.Status) || t.mayReachBody(c)
	return matters && t.R.IsWithinReach(c) && !walk.OnlyLogs(c) || t.Hooks.Follows(c)
}

// mayReachBody reports whether a call is handed a request, or something that holds one or a reader that has been sent.
func (t *trial) mayReachBody(c *interp.Call) bool {
	// Of a reader that was not seen being made, any struct of the project may be the owner.
	hasOwner := t.body != nil && t.body.Kind == interp.Unknown && t.body.Name != "" && !t.body.Is.Has(interp.Parameter)
	var holds func(v *interp.Value, depth int) bool
	holds = func(v *interp.Value, depth int) bool {
		return v.TypeName() == effect.RequestType.Name || t.R.WasSent(c.State, v) || hasOwner && t.R.Code.ProvenanceOf(v.TypeName()) == sketch.Project ||
			depth > 0 && slices.ContainsFunc(t.R.RecordOf(c.State, v).Entries, func(e interp.Entry) bool { return holds(e.Value, depth-1) })
	}
	return c.Operand(func(v *interp.Value) bool { return !effect.IsFailedResponse(v) && holds(v, 2) }) != nil
}

// Returned keeps all returns, as the failure may be among them.
func (*trial) Returned(_ *interp.Frame, states []*interp.State) []*interp.State { return states }

// Test lets the failure be only what is sure to come after the body is read: an error
// of no particular kind, a timeout or a broken connection.
func (t *trial) Test(st *interp.State, at interp.Point, test *interp.Value) (yes, no *interp.State) {
	ways := st.Ways(test)
	switch class := effect.ClassOf(test.Name); {
	case ways != trace.BothWays || !st.Hit:
	case test.Is.Has(interp.Either):
		return nil, nil // the flag may say that there is no body
	case test.From.Has(origin.Failure) && t.status == 0 && class != trace.Timeout && class != trace.Broken:
		ways = trace.WayOf(test.Not)
	}
	return st.Fork(test, ways)
}

// Compare notes the statuses that the code asks for, and leaves the code of an error to Test.
func (t *trial) Compare(_ *interp.State, _ interp.Point, op token.Token, x, y *interp.Value) *interp.Value {
	if (x.From | y.From).Has(origin.Failure) && x.Known != y.Known {
		return t.R.Undecided(op, x, y)
	}
	if y.From.Has(origin.Status) {
		x, y = y, x
	}
	if !x.From.Has(origin.Status) || !y.Exact() {
		return nil
	}
	status := int(y.Lo)
	if op != token.EQL || status < http.StatusMultipleChoices {
		status = http.StatusServiceUnavailable
	}
	if !slices.Contains(t.statuses, status) {
		t.statuses = append(t.statuses, status)
	}
	return nil
}

func (t *trial) Leaf(c *interp.Call, back []*interp.State) []*interp.State {
	r := t.R
	isHTTP := c.ResultType(0).Name == effect.ResponseType.Name
	var req *interp.Value
	var sent *effect.Sending
	switch {
	case c.Code != nil || !c.ReturnsError() || !walk.MayOperate(c) || !r.RunsRemoteCode(c):
	case isHTTP && r.RequestOf(c) != nil:
		req = r.RequestOf(c)
		sent = r.SendRequest(c, req)
	default:
		sent = r.SendStream(c)
	}
	if sent == nil {
		onlyLogs := c.Code != nil && walk.OnlyLogs(c) || !effect.MayBeOperation(c)
		if c.Hit && !known.Standard(c.Callee.Path) && !onlyLogs && t.mayReachBody(c) {
			return back // it may restore the body, or tell whether there is one
		}
		return r.World.Call(c, back)
	}
	isFirst := t.first.Frame.PC == t.first.PC || !t.first.IsCall() && !c.Hit
	if !isFirst && c.Hit {
		t.note(c, sent)
	}
	if isFirst = isFirst && t.hasBody(c, req, sent); isFirst {
		c.Hit, t.body = true, sent.Body
	}
	t.answer(c, req, isFirst && r.Fails)
	return append(back, c.State)
}

// hasBody reports whether a first send may read a body, and from then on takes it to.
func (t *trial) hasBody(c *interp.Call, req *interp.Value, sent *effect.Sending) bool {
	waitsForConsent := func(h interp.Part) bool { return strings.EqualFold(h.Name, "Expect") }
	if sent.Body.IsNil() || slices.ContainsFunc(sent.Headers, waitsForConsent) {
		return false
	}
	lacks := []*interp.Value{t.R.Undecided(token.EQL, sent.Body, interp.NilValue)}
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodDelete} {
		lacks = append(lacks, t.R.Undecided(token.EQL, sent.Method, interp.TextOf(method)))
	}
	if req != nil {
		length := t.R.Field(c.State, c.At(), req, &sketch.Field{Name: "ContentLength"}, interp.IntType)
		lacks = append(lacks, t.R.Undecided(token.EQL, length, interp.ZeroNumber), t.R.Negated(t.R.Undecided(token.LSS, interp.ZeroNumber, length)))
	}
	for _, test := range lacks {
		if c.Ways(test) == trace.WhenTrue {
			return false
		}
		c.Learn(test.Sym, test.Not, true)
	}
	return true
}

// note records a send that follows the first.
func (t *trial) note(c *interp.Call, sent *effect.Sending) {
	s := t.sendAt(c.At())
	if s == nil {
		s = &send{at: c.At(), madeUp: sent.Method == effect.AnyMethod, spent: true}
		s.SecondSend = trace.SecondSend{Pos: t.first.Frame.Instr().At.Pos(), Status: t.status, Closed: true, Assumed: sent.Stream && c.Callee.Abstract}
		t.sends = append(t.sends, s)
	}
	s.spent, s.Closed = s.spent && (sent.Spent && !sent.Exposed || sent.Closed), s.Closed && sent.Closed
}

func (t *trial) answer(c *interp.Call, req *interp.Value, fails bool) {
	r, from := t.R, origin.Answer
	if fails {
		from = origin.Failure
	}
	for i := range c.NewResults() {
		c.Results[i] = r.UnknownOf(c.ResultType(i), c.Frame.Here().With(interp.Sym(i)), from)
	}
	switch {
	case req == nil && fails:
		c.Results[len(c.Results)-1] = effect.Failure
	case req == nil:
		c.Results[len(c.Results)-1] = interp.NilValue
	case !fails:
		c.Returns(r.NewResponse(c, http.StatusOK, false, req), interp.NilValue)
	case t.status == 0:
		c.Returns(effect.NoResponse, effect.Failure)
	default:
		c.Returns(r.NewResponse(c, t.status, true, req), interp.NilValue)
	}
}
