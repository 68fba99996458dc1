package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// Calls whose effects are known, by the full name of the function.
var (
	// computing works out a result from its operands.
	computing = regexp.MustCompile(`^(` +
		`(errors|math|strconv|strings)\.\w+|` +
		`fmt\.(Errorf|Sprint\w*)|` +
		`\(time\.(Duration|Time)\)\.\w+|` +
		`\(error\)\.Error|\(context\.Context\)\.(Done|Err)|` +
		`\(net/http\.Header\)\.Get|\(net/http\.ResponseWriter\)\.Header|\(\*net/http\.Request\)\.Context` +
		`)$`)

	// drawing gives another result each time, from the clock or by chance.
	drawing = regexp.MustCompile(`^(time\.(Now|Since|Until)|crypto/rand\.Text|math/rand(/v2)?\.(N|Int\w*|Float\d+))$`)

	// preparing makes a request, and changes nothing else.
	preparing = regexp.MustCompile(`^(` +
		`net/http\.NewRequest\w*|\(\*net/http\.Request\)\.SetBasicAuth|\(net/http\.Header\)\.(Add|Set)|` +
		`bytes\.New\w+|encoding/json\.Marshal|\(net/url\.Values\)\.Encode|context\.With(Cancel|Deadline|Timeout)` +
		`)$`)

	// decoding reads an answer.
	decoding = regexp.MustCompile(`^(io\.ReadAll|encoding/json\.(NewDecoder|Unmarshal)|\(\*encoding/json\.Decoder\)\.Decode)$`)

	settingHeader = regexp.MustCompile(`^\(net/http\.Header\)\.(Add|Set)$`)
	answering     = regexp.MustCompile(`^(net/http\.Error|\(net/http\.ResponseWriter\)\.Write(Header)?)$`)

	// waiting only lets its duration pass.
	waiting = regexp.MustCompile(`^(time\.(After|NewTimer|Sleep)|\(\*time\.Timer\)\.Reset)$`)

	// logging writes a message, in any of the usual loggers.
	logging = regexp.MustCompile(`(^fmt|(?i:log)[^.]*)\.(Debug|Info|Warn|Warning|Error|Print)(f|ln|w|Context)?$`)
)

// calls reports whether n calls a function of one of these kinds.
func (e *editor) calls(n ast.Node, kinds ...*regexp.Regexp) bool {
	name := e.callee(n)
	return name != "" && slices.ContainsFunc(kinds, func(kind *regexp.Regexp) bool { return kind.MatchString(name) })
}

// builtin returns the name of the built-in function that n calls, or "".
func (e *editor) builtin(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		if b, ok := typeutil.Callee(e.info, call).(*types.Builtin); ok {
			return b.Name()
		}
	}
	return ""
}

// pure reports whether an expression only works out a value.
func (e *editor) pure(x inspector.Cursor) bool { return every(x, e.computes) }

// computes is like pure for one node, whatever its operands do.
func (e *editor) computes(c inspector.Cursor) bool {
	switch n := c.Node().(type) {
	case *ast.CallExpr:
		_, converts := e.converted(n)
		return converts || e.calls(n, computing, drawing) || slices.Contains([]string{"len", "max", "min"}, e.builtin(n))
	case *ast.UnaryExpr:
		return n.Op != token.ARROW
	case *ast.FuncLit, *ast.SendStmt, *ast.GoStmt:
		return false
	}
	return true
}

// onlyWaitedFor reports whether a duration ends up in waits, comparisons and
// logs alone, and is never scaled on the way. Its size then matters to nothing
// else. The variables in seen are already being followed.
func (e *editor) onlyWaitedFor(d inspector.Cursor, seen ...*types.Var) bool {
	d = parenthesized(d)
	parent := d.Parent()
	switch n := parent.Node().(type) {
	case *ast.BinaryExpr:
		return isComparison(n) || n.Op == token.ADD && e.onlyWaitedFor(parent, seen...)
	case *ast.CallExpr:
		if name := e.builtin(n); name == "min" || name == "max" {
			return e.onlyWaitedFor(parent, seen...)
		}
		return d.ParentEdgeKind() == edge.CallExpr_Args && e.calls(n, waiting, logging)
	}
	v := e.receiver(d)
	if slices.Contains(seen, v) {
		return true
	}
	return e.private(d, v) && v.Kind() == types.LocalVar &&
		all(e.reads(d, v), func(read inspector.Cursor) bool { return e.onlyWaitedFor(read, append(seen, v)...) })
}

func isComparison(x *ast.BinaryExpr) bool { return x.Op.Precedence() == token.EQL.Precedence() }

// factor returns the product in which c is multiplied, and its other factor.
func factor(c inspector.Cursor) (product, other inspector.Cursor, ok bool) {
	c = parenthesized(c)
	product = c.Parent()
	if x, ok := product.Node().(*ast.BinaryExpr); !ok || x.Op != token.MUL {
		return product, other, false
	}
	if other, ok = c.NextSibling(); !ok {
		other, ok = c.PrevSibling()
	}
	return product, other, ok
}

// asDuration returns the conversion time.Duration(c).
func (e *editor) asDuration(c inspector.Cursor) (inspector.Cursor, bool) {
	conversion := parenthesized(c).Parent()
	_, ok := e.converted(conversion.Node())
	return conversion, ok && e.isDuration(conversion.Node().(ast.Expr))
}
