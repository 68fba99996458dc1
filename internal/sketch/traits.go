package sketch

import (
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
)

// This file tells the traits of a callee that the package does not declare.

var roleTraits = map[known.Role]Traits{
	known.Sleep: Waits, known.After: Waits, known.NewTimer: Waits, known.Tick: Waits, known.NewTicker: Waits,
	known.AfterFunc: Waits, known.Block: Waits,
	known.RandomBelow: Random, known.RandomFraction: Random, known.RandomValue: Random,
	known.Done: Stoppable, known.ContextErr: Stoppable,
	known.NewRequest: HTTP, known.SetEntry: HTTP, known.GetEntry: HTTP,
	known.Send: Remote | HTTP, known.Get: Remote | HTTP, known.Head: Remote | HTTP, known.Post: Remote | HTTP | Posts,
	known.WriteStatus: Answers, known.SetReplyHeader: HTTP,
	known.Remote: Remote, known.Exit: Exits, known.Log: Logs,
	known.AtomicAdd: Mutates, known.AtomicStore: Mutates, known.SetFlag: Mutates, known.NextItem: Mutates, known.Seek: Mutates, known.Close: Mutates,
}

var builtinTraits = map[string]Traits{"panic": Exits, "delete": Mutates, "clear": Mutates, "close": Mutates}

func (s *survey) traitsOf(fn *types.Func) Traits {
	if d := s.local(fn); d != nil {
		return d.traits
	}
	t, ok := s.traits[fn]
	if !ok {
		t = s.importedTraits(fn)
		s.traits[fn] = t
	}
	return t
}

func (s *survey) isStandard(fn *types.Func) bool {
	return fn.Pkg() == nil || fn.Pkg() != s.Types && known.Standard(fn.Pkg().Path())
}

func (s *survey) isModelled(pkg *types.Package) bool {
	if pkg == s.Types {
		return models.Covers(pkg.Path(), s.Version)
	}
	return s.prog.isModelled(pkg.Path())
}

func (s *survey) importedTraits(fn *types.Func) Traits {
	t := roleTraits[s.roleOf(fn)]
	if t.Has(Remote) && sendsRequest(fn.Signature()) {
		t |= HTTP
	}
	if s.isStandard(fn) {
		return t
	}
	path := fn.Pkg().Path()
	if fn.Pkg() != s.Types { // or all the imports would be searched for it
		if pkg := s.prog.imported(path); pkg != nil {
			if f := pkg.Func(s.nameOf(fn)); f != nil {
				t |= f.Traits
			}
		}
	}
	switch {
	case s.isModelled(fn.Pkg()):
		t |= Library | Repeats
	case known.Broker(path, fn.Name()), dials(fn.Signature()) && !isAbstract(fn) && fn.Pkg() != s.Types:
		t |= Remote
	case known.Prompts(path):
		t |= Waits
	case known.MakesID(path, fn.Name()):
		t |= Random
	}
	if isAbstract(fn) && !t.Has(Library) {
		guessed := abstractTraits(fn.Signature())
		if t.Has(Implemented) {
			guessed &^= Waits
		}
		if t |= guessed; returnsError(fn.Signature()) && !staysLocal(fn.Signature()) && fn.Name() != "Close" {
			t |= Delegates
		}
	}
	return t
}

// abstractTraits returns what the types of a function value or an interface's
// method show.
func abstractTraits(sig *types.Signature) (t Traits) {
	if mayWait(sig) {
		t = Waits
	}
	switch {
	case sendsRequest(sig):
		return Remote | HTTP
	case !returnsError(sig):
		return t
	case takesContext(sig), dials(sig):
		return t | Remote
	}
	return t
}

// dials reports whether a function makes a connection from a text, such as an address.
func dials(sig *types.Signature) bool {
	isText := func(v *types.Var) bool { return shapeOf(v.Type()) == StringShape }
	return returnsError(sig) && typeName(sig.Results().At(0).Type()) == "net.Conn" && slices.ContainsFunc(slices.Collect(sig.Params().Variables()), isText)
}

// mayWait reports whether a function is handed a duration or only a context, and
// neither takes a message nor gives more than a verdict.
func mayWait(sig *types.Signature) bool {
	for r := range sig.Results().Variables() {
		if shape := shapeOf(r.Type()); shape != ErrorShape && shape != BoolShape {
			return false
		}
	}
	waits := sig.Params().Len() == 1 && takesContext(sig)
	for p := range sig.Params().Variables() {
		switch shapeOf(p.Type()) {
		case StringShape:
			return false
		case DurationShape:
			waits = true
		}
	}
	return waits
}

func takesContext(sig *types.Signature) bool {
	return sig.Params().Len() > 0 && shapeOf(sig.Params().At(0).Type()) == ContextShape
}

// staysLocal reports whether a signature with no context deals in files, in
// connections that exist already, or in the bytes and values of a codec.
func staysLocal(sig *types.Signature) bool {
	if abstractTraits(sig).Has(Remote) {
		return false
	}
	return slices.ContainsFunc(slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables()), func(v *types.Var) bool {
		t := v.Type()
		if slice, ok := t.Underlying().(*types.Slice); ok {
			return types.Identical(slice.Elem(), types.Typ[types.Byte]) || isEmptyInterface(slice.Elem())
		}
		path, _, _ := strings.Cut(PathOf(typeName(t)), "/")
		return known.DealsLocally(path) && typeName(t) != "net/http.Response" || isEmptyInterface(t) && typeName(t) == "" && !isTypeParam(t)
	})
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}
