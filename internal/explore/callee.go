package explore

import (
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A callee is the target of a call, with the answers to what each run of that
// call would otherwise ask about its name.
type callee struct {
	*sketch.Callee
	sym  sym
	code *sketch.Func // of a declared function with no role; it may be traits alone

	// Of its package.
	standard, pure, modelled, prompts bool

	fallible bool // see canFail

	// These are named for the customs of package known.
	pauses, logs, measures, tries, asksSecret bool
	draws, yields, picks, lends               bool
	rewinds, writes, decodes                  bool
}

func newCallee(c *sketch.Callee) *callee {
	path, short := c.Path, c.Short
	return &callee{
		Callee: c, sym: symOf(c.Name),
		standard: known.Standard(path), pure: known.Pure(path), modelled: models.Has(path), prompts: known.Prompts(path),
		pauses: known.Pauses(short), logs: known.Logs(short), measures: known.Measures(short),
		tries: known.Tries(short), asksSecret: known.AsksSecret(short),
		draws: known.Draws(short), yields: known.Yields(short), picks: known.Picks(short), lends: known.Lends(c.Name),
		rewinds: known.Rewinds(short), writes: known.Writes(short), decodes: known.Decodes(short),
	}
}

// noCallee is the callee of a call that has no instruction of its own.
var noCallee = newCallee(new(sketch.Callee))

// calleesOf returns the table in which the callees of a package are kept once
// they are made.
func (x *explorer) calleesOf(pkg *sketch.Package) []*callee {
	if x.callees[pkg] == nil {
		x.callees[pkg] = make([]*callee, len(pkg.Callees))
	}
	return x.callees[pkg]
}

func (m *machine) calleeIn(fr *frame, id sketch.CalleeID) *callee {
	if fr.callees[id] == nil {
		c := newCallee(&fr.pkg.Callees[id])
		c.fallible = canFail(fr.pkg, c.Callee)
		if c.Role == known.NoRole && !c.Abstract {
			c.code = m.prog.Func(c.Path, c.Name)
		}
		fr.callees[id] = c
	}
	return fr.callees[id]
}

type methodKey struct {
	recv *sketch.Type
	name string
}

// method returns the code of a method, or nil.
func (x *explorer) method(t *sketch.Type, name string) *sketch.Func {
	key := methodKey{t, name}
	fn, ok := x.methods[key]
	if !ok {
		if fn = x.prog.Func(sketch.PathOf(t.Name), t.Name+"."+name); fn != nil && fn.Code == nil {
			fn = nil
		}
		x.methods[key] = fn
	}
	return fn
}
