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
	case q.callsPing():
		return true
	case op.callee.Path == "net" && strings.HasPrefix(op.callee.Short, "Lookup"):
		return op.discardsAnswer()
	case op.callee.Path == "net" && strings.HasPrefix(op.callee.Short, "Dial"):
		return op.discardsAnswer() || op.onlyCloses()
	}
	return slices.ContainsFunc(requests, func(r retry.Request) bool {
		return (r.Method == http.MethodGet || r.Method == http.MethodHead) && (op.in.Mark&sketch.StatusOnly != 0 || known.HealthURL(r.URL))
	})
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

// answer returns where the first result of the call goes, or nil.
func (op *operation) answer() *sketch.Expr {
	code := op.frame.fn.Code
	for pc := range code[1:] {
		if next := &code[pc+1]; &code[pc] == op.in && next.Kind == sketch.Assign {
			return next.Dst[0]
		}
	}
	return nil
}

func (op *operation) discardsAnswer() bool {
	dst := op.answer()
	return dst != nil && dst.Op == sketch.Unknown
}

// onlyCloses reports whether nothing but Close is done to the connection.
func (op *operation) onlyCloses() bool {
	fn, conn := op.frame.fn, op.answer()
	if conn == nil || conn.Op != sketch.Local || conn.Up > 0 || fn.Vars[conn.N].Shared {
		return false
	}
	isConn := func(e *sketch.Expr) bool { return e.Op == sketch.Local && e.Up == 0 && e.N == conn.N }
	closes := false
	for i := range fn.Code {
		in := &fn.Code[i]
		for e := range in.Exprs() {
			switch {
			case !isConn(e) || slices.Contains(in.Dst, e) || in.Kind == sketch.Unless:
			case in.Kind == sketch.Call && fn.Package().Callees[in.Callee].Short == "Close":
				closes = true
			default:
				return false
			}
		}
	}
	return closes
}
