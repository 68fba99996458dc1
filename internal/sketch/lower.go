package sketch

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/directive"
)

// Lowered is a package of the project in the form of sketches.
type Lowered struct {
	Package *Package

	// Funcs are its declarations and initializers, in source order.
	Funcs []*Func

	// Failures are the functions that could not be lowered. They keep their
	// traits, and have no code.
	Failures []Failure
}

// A Failure is a function that could not be lowered.
type Failure struct {
	Func   *Func
	Reason string
}

// A builder lowers one package.
type builder struct {
	*survey
	pkg *Package

	typeIDs   map[types.Type]TypeID
	typeKeys  map[typeKey]TypeID
	calleeIDs map[calleeKey]CalleeID
	fieldIDs  map[*types.Var]int64
	documents map[types.Type]string

	drafts []draft

	idempotent func(ast.Node) bool // in the file being lowered
}

// Lower makes the sketches of a package, and adds them to prog.
func Lower(src Source, prog *Program) *Lowered {
	b := &builder{
		survey:    newSurvey(src, prog, true),
		pkg:       &Package{Path: src.Types.Path(), Types: []Type{{}}, Provenance: Project},
		typeIDs:   map[types.Type]TypeID{},
		typeKeys:  map[typeKey]TypeID{},
		calleeIDs: map[calleeKey]CalleeID{},
		fieldIDs:  map[*types.Var]int64{},
		documents: map[types.Type]string{},
	}

	if src.Foreign {
		b.pkg.Provenance = Foreign
	}

	out := &Lowered{Package: b.pkg}
	add := func(name string, node ast.Node, lower func(*funcBuilder)) {
		f := b.newFunc(nil, name, node.Pos())
		f.fn.extent = Extent{node.Pos(), node.End()}
		out.Funcs = append(out.Funcs, f.fn)
		if reason := f.guard(lower); reason != "" {
			f.fn.Code, f.fn.Closures = nil, nil
			out.Failures = append(out.Failures, Failure{f.fn, reason})
		}
	}
	decls := b.decls
	for _, file := range src.Files {
		if b.idempotent = func(ast.Node) bool { return false }; !src.Foreign {
			b.idempotent = directive.Idempotent(src.Fset, file) // not every driver keeps the comments of other modules
		}
		for ; len(decls) > 0 && decls[0].file == file; decls = decls[1:] {
			add(b.pkg.Path+"."+DeclName(decls[0].syntax), decls[0].syntax, func(f *funcBuilder) { f.declaration(decls[0]) })
		}
		for spec := range varSpecs(file) {
			for i, name := range spec.Names {
				if v, ok := src.Info.Defs[name].(*types.Var); ok {
					add(b.pkg.Path+"."+v.Name(), spec, func(f *funcBuilder) { f.initializer(v, spec, i) })
				}
			}
		}
	}
	b.pkg.Funcs = slices.Clone(out.Funcs)
	b.pkg.sort()
	b.catalog(out.Funcs)
	prog.own = b.pkg
	clear(prog.owners)
	return out
}

func varSpecs(file *ast.File) func(func(*ast.ValueSpec) bool) {
	return func(yield func(*ast.ValueSpec) bool) {
		for _, d := range file.Decls {
			if d, ok := d.(*ast.GenDecl); ok && d.Tok == token.VAR {
				for _, spec := range d.Specs {
					if !yield(spec.(*ast.ValueSpec)) {
						return
					}
				}
			}
		}
	}
}

// A funcBuilder lowers one function.
type funcBuilder struct {
	*builder
	fn     *Func
	outer  *funcBuilder
	source *token.File
	body   *ast.BlockStmt

	vars     map[*types.Var]int64
	targets  []*target
	labels   map[string]*label
	literals int64 // how many it has met

	statusOnly map[*ast.CallExpr]bool // made when it is first needed
}

// errIllTyped is the panic of a funcBuilder that meets a type error.
type errIllTyped struct{}

func (b *builder) newFunc(outer *funcBuilder, name string, pos token.Pos) *funcBuilder {
	f := &funcBuilder{builder: b, outer: outer, source: b.Fset.File(pos), fn: &Func{Name: name, pkg: b.pkg}}
	if f.source != nil {
		f.fn.File = filepath.Base(f.source.PositionFor(pos, true).Filename)
	}
	if outer != nil {
		f.fn.parent = outer.fn
	}
	return f
}

// A draft is the space in which a function grows. It serves one after another.
type draft struct {
	code []Instr
	vars []Var
}

func (f *funcBuilder) start() {
	if last := len(f.drafts) - 1; last >= 0 {
		f.fn.Code, f.fn.Vars, f.drafts = f.drafts[last].code, f.drafts[last].vars, f.drafts[:last]
	}
}

// guard runs lower, and returns the reason if it fails.
func (f *funcBuilder) guard(lower func(*funcBuilder)) (reason string) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case errIllTyped:
			reason = "it has a type error"
		default:
			reason = fmt.Sprint("internal error: ", r)
		}
	}()
	lower(f)
	if slices.ContainsFunc(f.Errors, func(err types.Error) bool { return !err.Soft && f.fn.extent.Contains(err.Pos) }) {
		panic(errIllTyped{})
	}
	return ""
}

func (f *funcBuilder) declaration(d *decl) {
	f.fn.Traits = d.traits
	f.fn.Recursive = d.recursive
	f.fn.Exported = f.isExported(d.syntax)
	f.fn.Idempotent = f.idempotent(d.syntax)
	if fn, ok := f.Info.Defs[d.syntax.Name].(*types.Func); ok {
		f.function(fn.Signature(), d.syntax.Body)
	}
}

// isExported reports whether other modules can name a function.
func (b *builder) isExported(fn *ast.FuncDecl) bool {
	recv, _, _ := strings.Cut(DeclName(fn), ".")
	return fn.Name.IsExported() && token.IsExported(recv) && b.Types.Name() != "main"
}

// initializer lowers a package variable to a function that returns its first value.
func (f *funcBuilder) initializer(v *types.Var, spec *ast.ValueSpec, i int) {
	f.start()
	value := &Expr{Op: Unknown, Type: f.typeID(v.Type())}
	if len(spec.Values) == len(spec.Names) && !(f.Foreign && hasTable(spec.Values[i])) {
		value = f.value(spec.Values[i])
	} else if len(spec.Values) == 0 && shapeOf(v.Type()) == FuncShape {
		value.Op = Nil // a hook; other variables with no value tend to be filled by flags or the linker
	}
	f.emit(Instr{Kind: Return, Src: []*Expr{value}}, spec.Pos())
	f.finish()
}

// IsSmallTable reports whether a literal is short and flat, as a list of statuses or
// of delays is.
func IsSmallTable(lit *ast.CompositeLit) bool {
	if len(lit.Elts) == 0 || len(lit.Elts) > longestList {
		return false
	}
	for n := range ast.Preorder(lit) {
		if inner, ok := n.(*ast.CompositeLit); ok && inner != lit && len(inner.Elts) > 0 {
			return false
		}
	}
	return true
}

// hasTable reports whether e writes out a map or a list that is not small. The standalone
// loader empties those of other modules, so no driver may rely on them.
func hasTable(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if lit, ok := n.(*ast.CompositeLit); ok {
			switch lit.Type.(type) {
			case *ast.MapType, *ast.ArrayType:
				if !IsSmallTable(lit) {
					return true
				}
			}
		}
	}
	return false
}

func (f *funcBuilder) function(sig *types.Signature, body *ast.BlockStmt) {
	f.start()
	f.body = body
	if sig.Recv() != nil {
		f.declare(sig.Recv())
	}
	for p := range sig.Params().Variables() {
		f.declare(p)
	}
	f.fn.Params = len(f.fn.Vars)
	for i := range f.fn.Vars {
		f.fn.Vars[i].First = -1
	}
	for r := range sig.Results().Variables() {
		f.fn.fallible = types.Identical(r.Type(), types.Universe.Lookup("error").Type())
		if r.Name() != "" {
			result := f.declare(r)
			f.fn.Results = append(f.fn.Results, result)
			f.assign(result, &Expr{Op: Zero, Type: result.Type}, body.Pos())
		}
	}
	if defers(body) {
		f.fn.Deferred = f.hold(&Expr{Op: Nil}, body.Pos())
		f.varOf(f.fn.Deferred).Last = math.MaxInt32
	}
	f.stmts(body.List)
	f.emit(Instr{Kind: Return, Src: f.fn.Results}, body.Rbrace)
	f.finish()
}

func (f *funcBuilder) closure(lit *ast.FuncLit) *Expr {
	inner := f.newFunc(f, f.fn.Name, lit.Pos())
	inner.fn.extent = Extent{lit.Pos(), lit.End()}
	inner.function(f.signature(lit), lit.Body)
	for _, in := range inner.fn.Code {
		if in.Calls() {
			inner.fn.Traits |= f.pkg.Callees[in.Callee].Traits
		}
	}
	f.fn.Closures = append(f.fn.Closures, inner.fn)
	return &Expr{Op: Closure, N: int64(len(f.fn.Closures) - 1), Type: f.typeOf(lit)}
}

// finish works out where each variable is live. An interval of instructions,
// stretched over the loops that it enters, is close enough.
func (f *funcBuilder) finish() {
	var loops []int32 // the heads of the loops around the instruction
	code, vars := f.fn.Code, f.fn.Vars
	for pc := range int32(len(code)) {
		for len(loops) > 0 && code[loops[len(loops)-1]].Target <= pc {
			loops = loops[:len(loops)-1]
		}
		for e := range code[pc].Exprs() {
			if e.Op != Local || e.Up > 0 {
				continue
			}
			v := &vars[e.N]
			v.Last = max(v.Last, pc)
			if i := slices.IndexFunc(loops, func(head int32) bool { return head > v.First }); i >= 0 {
				v.Last = max(v.Last, code[loops[i]].Target)
			}
		}
		if code[pc].Kind == Loop {
			loops = append(loops, pc)
		}
	}
	f.fn.Code, f.fn.Vars = slices.Clone(code), slices.Clone(vars)
	f.drafts = append(f.drafts, draft{code[:0], vars[:0]})
}

// Exprs yields every expression of the instruction, and every part of each.
func (in *Instr) Exprs() func(func(*Expr) bool) {
	return func(yield func(*Expr) bool) {
		if !in.X.walk(yield) || !walkAll(in.Src, yield) || !walkAll(in.Dst, yield) {
			return
		}
		for _, c := range in.Cases {
			if !c.Chan.walk(yield) || !c.Sent.walk(yield) || !walkAll(c.Dst, yield) {
				return
			}
		}
	}
}

func (e *Expr) walk(yield func(*Expr) bool) bool {
	return e == nil || yield(e) && e.X.walk(yield) && e.Y.walk(yield) && walkAll(e.Args, yield)
}

func walkAll(exprs []*Expr, yield func(*Expr) bool) bool {
	for _, e := range exprs {
		if !e.walk(yield) {
			return false
		}
	}
	return true
}

func (f *funcBuilder) position(pos token.Pos) Position {
	if f.source == nil || !pos.IsValid() {
		return Position{}
	}
	p := f.source.Position(pos)
	return Position{int32(p.Line), int32(p.Column), pos}
}

func (f *funcBuilder) pc() int32 { return int32(len(f.fn.Code)) }

// emit appends an instruction, and returns its index.
func (f *funcBuilder) emit(in Instr, pos token.Pos) int32 {
	in.At = f.position(pos)
	f.fn.Code = append(f.fn.Code, in)
	return f.pc() - 1
}

func (f *funcBuilder) assign(dst, src *Expr, pos token.Pos) {
	f.emit(Instr{Kind: Assign, Dst: []*Expr{dst}, Src: []*Expr{src}}, pos)
}

// land makes the given jumps arrive at the next instruction.
func (f *funcBuilder) land(jumps ...int32) {
	for _, pc := range jumps {
		f.fn.Code[pc].Target = f.pc()
	}
}

func (f *funcBuilder) temp(t TypeID) *Expr {
	f.fn.Vars = append(f.fn.Vars, Var{Type: t, First: f.pc()})
	return &Expr{Op: Local, N: int64(len(f.fn.Vars) - 1), Type: t}
}

// hold returns a temporary that keeps the present value of e.
func (f *funcBuilder) hold(e *Expr, pos token.Pos) *Expr {
	held := f.temp(e.Type)
	f.assign(held, e, pos)
	return held
}

func (f *funcBuilder) declare(v *types.Var) *Expr {
	e := f.temp(f.typeID(v.Type()))
	f.fn.Vars[e.N].Name = v.Name()
	if f.vars == nil {
		f.vars = map[*types.Var]int64{}
	}
	f.vars[v] = e.N
	return e
}

func (f *funcBuilder) variable(v *types.Var) *Expr {
	for owner, up := f, uint8(0); owner != nil; owner, up = owner.outer, up+1 {
		if n, ok := owner.vars[v]; ok {
			local := &owner.fn.Vars[n]
			local.Shared = local.Shared || up > 0
			return &Expr{Op: Local, N: n, Up: up, Type: local.Type}
		}
	}
	if v.Pkg() != nil && v.Parent() == v.Pkg().Scope() {
		return &Expr{Op: Global, S: v.Pkg().Path() + "." + v.Name(), Type: f.typeID(v.Type())}
	}
	return f.declare(v)
}

// varOf returns the variable that a Local names.
func (f *funcBuilder) varOf(e *Expr) *Var {
	for range e.Up {
		f = f.outer
	}
	return &f.fn.Vars[e.N]
}

func (f *funcBuilder) goType(e ast.Expr) types.Type {
	t := f.Info.TypeOf(e)
	if t == nil {
		// Besides errors, this is what a loader that fakes cgo leaves of C.
		return types.Typ[types.Invalid]
	}
	return t
}

func (f *funcBuilder) typeOf(e ast.Expr) TypeID { return f.typeID(f.goType(e)) }

func (f *funcBuilder) shape(t TypeID) Shape { return f.pkg.Types[t].Shape }

func (f *funcBuilder) signature(e ast.Expr) *types.Signature {
	sig, ok := f.goType(e).Underlying().(*types.Signature)
	if !ok {
		panic(errIllTyped{})
	}
	return sig
}
