package explore

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// isProbe reports whether the operation only asks if a server is up.
func (q *inquiry) isProbe(requests []retry.Request) bool {
	op := q.op
	switch {
	case q.callsPing(), q.asksIdly():
		return true
	case op.callee.Path == "net" && strings.HasPrefix(op.callee.Short, "Dial"):
		return discardsAnswer(op.in) || op.onlyCloses()
	}
	return slices.ContainsFunc(requests, func(r retry.Request) bool {
		return (r.Method == http.MethodGet || r.Method == http.MethodHead) && (op.usesOnlyStatus() || known.HealthURL(r.URL))
	})
}

// isPoll reports whether a callback only reads, and reports "not yet" to its
// retry helper as an error.
func (q *inquiry) isPoll(requests []retry.Request) bool {
	return q.d.Form == retry.Callback && q.success.rejectsAnswer &&
		slices.ContainsFunc(requests, func(r retry.Request) bool { return r.Method == http.MethodGet })
}

// noteRejection is told of a state that returns an error although nothing has failed.
// An empty answer is a bad one, and no "not yet".
func (t *trial) noteRejection(fr *frame, st *state) {
	if t != nil && t.op != nil && t.succeeds && st.inRound > 0 && t.own(fr) && st.results[len(st.results)-1].kind == errorValue &&
		st.cause != nil && st.cause.at.frame == fr && st.cause.test.from&(fromAnswer|fromLength) == fromAnswer {
		t.rejectsAnswer = true
	}
}

// usesOnlyStatus reports whether nothing but the status of the response is
// used, by the function that sends the request or by one that it is returned to.
func (op *operation) usesOnlyStatus() bool {
	fr, in := op.frame, op.in
	for ; in.Mark&sketch.StatusOnly == 0; fr, in = fr.caller, fr.call {
		if fr.call == nil || !onlyReturns(fr.fn, in) {
			return false
		}
	}
	return true
}

// onlyReturns reports whether fn does nothing with the first result of a call
// but return it.
func onlyReturns(fn *sketch.Func, call *sketch.Instr) bool {
	return usedOnly(fn, answerOf(call), func(in *sketch.Instr, use *sketch.Expr) bool { return in.Kind == sketch.Return && in.Src[0] == use })
}

// callsPing reports whether the site reaches the operation through a helper
// that is named for asking if a server is up.
func (q *inquiry) callsPing() bool {
	for fr := q.op.frame; fr != nil && fr != q.frame && fr.call != nil; fr = fr.caller {
		if fr.call.Kind == sketch.Call && q.isOwn(fr.caller) && known.Pings(fr.caller.pkg.Callees[fr.call.Callee].Short) {
			return true
		}
	}
	return false
}

// asksIdly reports whether the operation, or the site's call that leads to it,
// asks for something and throws the answer away.
func (q *inquiry) asksIdly() bool {
	for fr, in := q.op.frame, q.op.in; fr != nil && in != nil && in.Kind == sketch.Call; fr, in = fr.caller, fr.call {
		callee := &fr.pkg.Callees[in.Callee]
		if (in == q.op.in || q.isOwn(fr)) && len(callee.Results) == 2 && known.Asks(callee.Short) && discardsAnswer(in) {
			return true
		}
		if q.isOwn(fr) {
			break
		}
	}
	return false
}

// answerOf returns where the first result of a call is assigned to, or nil.
func answerOf(call *sketch.Instr) *sketch.Expr {
	if len(call.Dst) == 0 {
		return nil
	}
	return call.Dst[0]
}

func discardsAnswer(call *sketch.Instr) bool {
	dst := answerOf(call)
	return dst != nil && dst.Op == sketch.Unknown
}

// onlyCloses reports whether nothing but Close is done to the connection.
func (op *operation) onlyCloses() bool {
	fn := op.frame.fn
	return usedOnly(fn, answerOf(op.in), func(in *sketch.Instr, _ *sketch.Expr) bool {
		return in.Kind == sketch.Call && fn.Package().Callees[in.Callee].Short == "Close"
	})
}

// usedOnly reports whether a variable of fn is used in one way, and in no other
// besides being set and tested.
func usedOnly(fn *sketch.Func, v *sketch.Expr, way func(in *sketch.Instr, use *sketch.Expr) bool) (used bool) {
	if v == nil || v.Op != sketch.Local || v.Up > 0 || fn.Vars[v.N].Shared {
		return false
	}
	for i := range fn.Code {
		in := &fn.Code[i]
		for e := range in.Exprs() {
			switch {
			case e.Op != sketch.Local || e.Up > 0 || e.N != v.N || slices.Contains(in.Dst, e) || in.Kind == sketch.Unless:
			case way(in, e):
				used = true
			default:
				return false
			}
		}
	}
	return used
}
