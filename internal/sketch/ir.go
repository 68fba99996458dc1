// Package sketch lowers Go functions to a small form that outlives their
// syntax, and carries that form between packages as an analysis fact.
//
// A sketch is a list of instructions in source order. Every jump goes forward,
// except to the head of a loop. Expressions are trees that neither call nor
// branch: calls, receives, && and || are instructions of their own.
package sketch

import (
	"go/token"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
)

// A Func is a function, a closure, or the initializer of a variable or field.
// One with no Code is known by its traits alone.
type Func struct {
	Name   string // "path.Func" or "path.Type.Method"; a closure has its parent's
	Traits Traits
	File   string // base name

	Params   int     // the first variables, with the receiver before the rest
	Results  []*Expr // the named ones
	Vars     []Var
	Code     []Instr
	Closures []*Func

	// Deferred is the variable that lists the calls which wait for a return, if any can.
	Deferred *Expr

	// Assigns are the variables of enclosing functions that a closure sets.
	Assigns []*Expr

	// Recursive means that the function calls itself, directly or nearly so.
	Recursive bool

	// Idempotent means that it is marked //retrylint:idempotent.
	Idempotent bool

	// Exported means that other modules can name it.
	Exported bool

	pkg    *Package
	parent *Func
	extent Extent

	fallible bool
}

// Fallible reports whether the last result is an error. Like the extent, that is
// no part of a fact.
func (f *Func) Fallible() bool { return f.fallible }

// Package returns the package that declares the function.
func (f *Func) Package() *Package { return f.pkg }

// Parent returns the function that encloses a closure, or nil.
func (f *Func) Parent() *Func { return f.parent }

// Outermost returns the declaration that f is, or is part of.
func (f *Func) Outermost() *Func {
	for f.parent != nil {
		f = f.parent
	}
	return f
}

// Extent returns the function's place in the source.
func (f *Func) Extent() Extent { return f.extent }

// An Extent is a range of source. It means something only to the pass that
// made the sketch, and is no part of a fact.
type Extent struct{ Pos, End token.Pos }

// Contains reports whether pos lies in the extent.
func (e Extent) Contains(pos token.Pos) bool { return e.Pos <= pos && pos < e.End }

// A Position is a line and a column, and for the pass that made the sketch a token.Pos.
type Position struct {
	Line, Column int32
	pos          token.Pos
}

// Pos returns the exact position.
func (p Position) Pos() token.Pos { return p.pos }

// A Var is a parameter, a local variable or a temporary.
type Var struct {
	Name string
	Type TypeID

	// Its value can matter after instruction First, up to instruction Last.
	First, Last int32

	Shared  bool // a closure or a pointer reaches it, so it always matters
	Updated bool // some assignment computes it from itself
}

// An Instr is one step of a function.
type Instr struct {
	Kind Kind
	Mark Mark
	At   Position

	Target int32
	Callee CalleeID
	X      *Expr
	Src    []*Expr
	Dst    []*Expr // Unknown for a blank
	Cases  []Case

	extent Extent
}

// Calls reports whether the instruction has a callee.
func (in *Instr) Calls() bool { return in.Kind == Call || in.Kind == Go || in.Kind == Defer }

// Extent returns the source of a Loop or a Call.
func (in *Instr) Extent() Extent { return in.extent }

// A Kind is a kind of instruction.
type Kind uint8

const (
	Assign Kind = iota // Dst = Src
	Call               // Dst = Callee(Src), or X(Src) for a function value
	Jump               // to Target
	Unless             // to Target if X is false
	Return             // Src
	Exit               // the goroutine ends
	Select             // one of Cases, or Target (if not zero) when none is ready
	Send               // Src on the channel X; with no Src, X is closed
	Go                 // as Call, in another goroutine
	Defer              // as Call, once the function returns
	Escape             // Src is changed in a way that is not followed

	// Loop heads the instructions up to Target, which go round by jumping to
	// it. If X is set, it is an iterator that yields to Dst.
	Loop
)

// A Mark is a set of details of an instruction.
type Mark uint16

const (
	Turn       Mark = 1 << iota // a Jump written as continue or goto
	Label                       // a Loop made of a label and a backward goto
	OverItems                   // a Loop that visibly takes a new item each round
	Update                      // an Assign that computes Dst from itself
	Idempotent                  // a Call marked //retrylint:idempotent
	StatusOnly                  // a Call whose response is used for its status alone
	Refusal                     // a Call that is passed the constant 429
)

// A Case is a case of a Select. A lone receive is a Select with one case.
type Case struct {
	Chan   *Expr
	Sent   *Expr // nil for a receive
	Dst    []*Expr
	Target int32
	At     Position
}

// An Expr computes a value with no side effect, or names a place to assign to.
type Expr struct {
	Op    Op
	Token uint8 // a token.Token
	Up    uint8 // how many functions out a Local is declared
	Type  TypeID
	At    Position

	N    int64
	S    string
	X, Y *Expr
	Args []*Expr
}

// Operator returns the token of a Unary or a Binary.
func (e *Expr) Operator() token.Token { return token.Token(e.Token) }

// Bare returns what e is a copy or a conversion of. Taking the address of a
// struct is one.
func (e *Expr) Bare() *Expr {
	for e.Op == Copy || e.Op == Convert {
		e = e.X
	}
	return e
}

// An Op is a kind of expression.
type Op uint8

const (
	Unknown Op = iota // some function of Args
	Int               // N; S names it if it is an error number
	Float             // the bits in N
	String            // S
	Bool              // N != 0
	Nil
	Zero
	Local    // variable N
	Global   // the variable named S
	FuncRef  // callee N, bound to the receiver X if that is set
	Closure  // closure N
	FieldOf  // field N of X
	Index    // X[Y]
	HasKey   // whether the map X has the key Y
	KeyAt    // key number Y of the map X
	Slice    // a part of X, between Args
	Deref    // *X
	Address  // &X, where X is not a struct
	Unary    // Token X
	Binary   // X Token Y
	Convert  // Type(X)
	Copy     // of the struct X
	Struct   // Args are the fields: each a FieldOf with its value in X. N tells literals apart
	List     // of Args, or of Y zero values
	Map      // Args are keys and values in turn
	NewCell  // a pointer to X
	Len      // of X
	Append   // Args to X
	Min      // of Args
	Max      // of Args
	Assert   // X.(Type)
	IsType   // whether X is a Type
	Document // X, about to be serialized; S has the field names of its type
)

// A TypeID, a CalleeID and a field number index the tables of a Package.
type (
	TypeID   int32
	CalleeID int32
)

// A Type is what the analysis needs of a Go type. A pointer to a named struct
// has the struct's name.
type Type struct {
	Shape Shape
	Name  string // "path.Name", if it has one
	Elem  TypeID // of a slice, map, channel or other pointer; error, for a function that returns just that

	// Methods are those of an interface.
	Methods []Method

	// Embeds means that a struct may have promoted methods.
	Embeds bool

	// Unwraps means that it is an interface whose one method takes nothing and yields errors.
	Unwraps bool
}

// A Method is a method of an interface or of a named type.
type Method struct {
	Name      string
	Signature uint32 // a hash of its parameter and result types
}

// Enumerates reports whether a type is one that a state is kept in: a boolean, or an
// integer or a string with a name of its own.
func (t *Type) Enumerates() bool {
	return t.Shape == BoolShape || strings.Contains(t.Name, ".") && (t.Shape == IntShape || t.Shape == UintShape || t.Shape == StringShape)
}

// A Shape is a family of types.
type Shape uint8

const (
	OtherShape Shape = iota
	BoolShape
	IntShape
	UintShape
	FloatShape
	DurationShape
	TimeShape
	StringShape
	StructShape

	// The shapes from here on have nil as their zero value.
	PointerShape
	SliceShape
	MapShape
	ChanShape
	FuncShape
	InterfaceShape
	ErrorShape
	ContextShape
)

// Numeric reports whether values of the shape are numbers. Times are.
func (s Shape) Numeric() bool { return IntShape <= s && s <= TimeShape }

// Nilable reports whether the shape's zero value is nil.
func (s Shape) Nilable() bool { return s >= PointerShape }

// Abstract reports whether the shape is an interface.
func (s Shape) Abstract() bool { return s >= InterfaceShape }

// A Callee is what a call knows of its target from the types alone.
type Callee struct {
	Path  string // of the package; empty for a function value
	Name  string // as Func.Name
	Short string // the last part of Name, or what the function value is called

	Role   known.Role
	Traits Traits

	Method   bool // the first operand is the receiver
	Abstract bool // it is a method of an interface, or a function value
	Local    bool // it is abstract, and its types show that it reaches no server
	Results  []TypeID

	Interface TypeID // of an abstract method's receiver

	// Readers has bit i set if operand i is taken as a stream that cannot seek.
	Readers uint8
}

// A Field is a field of a struct.
type Field struct {
	Name     string
	Owner    string // "path.Type", if the struct has a name
	Exported bool
}

// Key names the field in any package.
func (f *Field) Key() string { return f.Owner + "." + f.Name }

// Traits are a summary of what a function may do, itself or through callees.
type Traits uint32

const (
	Remote  Traits = 1 << iota
	Waits          // blocks for a while
	Random         // draws a random value
	Retries        // another module's function that retries its callback

	// Implemented marks a method of another module's interface whose traits are
	// those of the implementations beside it.
	Implemented

	// The rest are known only of functions that have code.
	HTTP      // sends or makes a request, or touches a header
	Posts     // names POST or PATCH
	Library   // uses a modelled library
	Hooks     // calls a function value
	Delegates // calls a method of an interface that may fail, and may reach a server
	Repeats   // has a loop, or a recursion, around a request or an abstract call
	Logs      // leaves a trace
	Exits     // may end the program
	Answers   // writes the status of a reply
	Stoppable // looks at a context
	Mutates   // changes something that outlasts the call
)

// Has reports whether any of the traits is present.
func (t Traits) Has(some Traits) bool { return t&some != 0 }
