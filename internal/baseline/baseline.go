// Package baseline records the faults that a codebase has today, so that
// later runs can report only the new ones.
//
// It deals in faults, and not in the findings that are printed: one finding
// can stand for many calls, and which it stands for changes as code comes and
// goes. Nothing here depends on the wording of a message.
package baseline

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Baseline lists accepted faults. The zero value accepts none.
type Baseline struct {
	entries map[scope][]entry

	// modules are those that the entries came from, sorted.
	modules []string
}

// A scope is the faults of one rule in one package.
type scope struct{ pkg, rule string }

// An entry accepts one fault, whatever its file and line number.
type entry struct {
	Package string `json:"package"`
	Func    string `json:"function"`
	Rule    string `json:"rule"`
	Code    string `json:"code"` // its line, which tells it from others in Func

	// Hash identifies the code of Func, by which that is found under a new name.
	// Version 1 has none.
	Hash string `json:"hash,omitempty"`

	// Caller means that the line hands a request to a helper, and that the
	// finding stands in that helper.
	Caller bool `json:"caller,omitempty"`

	// Strict means that only -strict reports the fault.
	Strict bool `json:"strict,omitempty"`

	// Group means that the entry comes from version 1, which listed only the
	// first of the faults that are mended together. It accepts them all.
	Group bool `json:"group,omitempty"`
}

func (b *Baseline) add(e entry) {
	if b.entries == nil {
		b.entries = make(map[scope][]entry)
	}
	s := scope{e.Package, e.Rule}
	b.entries[s] = append(b.entries[s], e)
}

// Len returns the number of entries.
func (b *Baseline) Len() (n int) {
	for _, entries := range b.entries {
		n += len(entries)
	}
	return n
}

// Filter returns the faults of a package that the baseline does not accept.
// Of a fault's callers, only the new ones are left. The Use is for [Baseline.Stale].
func (b *Baseline) Filter(pkg *load.Package, faults finding.Faults, s settings.Settings) (finding.Faults, Use) {
	src := sourceOf(pkg)
	fresh, use := make(finding.Faults), Use{visit: visitOf(pkg, src.home, s)}
	for rule, faults := range faults {
		claims, used := b.judge(src, rule, faults)
		fresh[rule], use.entries = unaccepted(claims), append(use.entries, used...)
	}
	return fresh, use
}

// judge settles the claims of a rule's faults, and returns the entries that it used for that.
func (b *Baseline) judge(src source, rule string, faults []report.Fault) (claims []claim, used []entry) {
	claims = src.claims(rule, faults)
	entries := b.entriesFor(src, rule)
	for i, isUsed := range settle(claims, src.followRenames(entries, claims)) {
		if isUsed {
			used = append(used, entries[i])
		}
	}
	return claims, used
}

func (b *Baseline) entriesFor(src source, rule string) []entry {
	entries := b.entries[scope{src.home.ImportPath, rule}]
	// Version 1 listed file arguments under the go command's name for them.
	if src.partial() {
		return slices.Concat(entries, b.entries[scope{src.pkg.Types.Path(), rule}])
	}
	return entries
}

// A source is an analyzed package, whose faults are to be put as entries.
type source struct {
	pkg   *load.Package
	home  load.Home
	decls finding.Declarations
	dir   *directory
}

func sourceOf(pkg *load.Package) source {
	home := pkg.Home()
	dir := newDirectory(home.Dir)
	dir.markLinted(contentsOf(pkg.Fset, pkg.Files))
	return source{pkg, home, finding.DeclarationsOf(pkg.Files...), dir}
}

// partial reports whether it is made of file arguments, and so may be only a
// part of the package at its home.
func (src source) partial() bool { return src.pkg.Types.Path() != src.home.ImportPath }

// claims returns those of a rule's faults: for each its own, and then its callers'.
func (src source) claims(rule string, faults []report.Fault) (claims []claim) {
	for i := range faults {
		f := &faults[i]
		at := func(pos token.Pos, caller bool) entry {
			span := finding.SpanOf(src.pkg, pos, pos)
			before, after := span.Line(span.Start)
			return entry{
				Package: src.home.ImportPath, Func: src.decls.At(pos), Rule: rule, Code: code(before + after),
				Hash: hashAt(src.pkg, pos), Caller: caller, Strict: f.Strict,
			}
		}
		claims = append(claims, claim{entry: at(f.Pos, false), fault: f})
		for _, call := range f.Callers {
			claims = append(claims, claim{entry: at(call.Pos, true), fault: f, call: call})
		}
	}
	return claims
}

// code returns a line of source in a form that gofmt's alignment does not change.
func code(line string) string { return strings.Join(strings.Fields(line), " ") }
