// Package fix builds the suggested fixes that the rules attach to their
// findings.
//
// Each function lists its preconditions, and returns a fix only where syntax
// and types prove them all. A site says where to look, and can rule a fix out,
// but what it assumes proves nothing. A site has one finding per rule, so a fix
// mends every path of the site that has the fault, or is not offered.
//
// Several fixes can touch one wait, and drivers merge them as text, in any
// order. So [ContextSleep] edits only what is outside the duration, and of the
// fixes that edit the duration only one is offered at a time.
package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// An editor collects the edits of one fix. They all lie in the file of the
// finding, because golangci-lint applies them to that file wherever they point.
type editor struct {
	pass  *analysis.Pass
	info  *types.Info
	file  *ast.File
	token *token.File
	src   []byte
	roots map[ast.Decl]inspector.Cursor

	unloaded func() ([][]byte, error) // see readUnloaded

	edits       []analysis.TextEdit
	lostComment bool
}

// suggest returns the fix that mend makes in the file around pos, unless mend
// gives up or the file is not to be edited.
func suggest(pass *analysis.Pass, pos token.Pos, title string, mend func(*editor) bool) []analysis.SuggestedFix {
	i := slices.IndexFunc(pass.Files, func(f *ast.File) bool { return f.FileStart <= pos && pos < f.FileEnd })
	// What cgo makes of a file counts as generated too.
	if i < 0 || ast.IsGenerated(pass.Files[i]) {
		return nil
	}
	e := &editor{
		pass:  pass,
		info:  pass.TypesInfo,
		file:  pass.Files[i],
		token: pass.Fset.File(pos),
		roots: map[ast.Decl]inspector.Cursor{},
	}
	e.unloaded = sync.OnceValues(e.readUnloaded)
	var err error
	if e.src, err = pass.ReadFile(e.token.Name()); err != nil || len(e.src) != e.token.Size() {
		return nil
	}
	if !mend(e) || e.lostComment || len(e.edits) == 0 {
		return nil
	}
	return []analysis.SuggestedFix{{Message: title, TextEdits: e.sorted()}}
}

// edit puts text in place of pos to end. Paths share code, so the same edit
// may be asked for again; it is made once.
func (e *editor) edit(pos, end token.Pos, text string) {
	edit := analysis.TextEdit{Pos: pos, End: end, NewText: []byte(text)}
	if !slices.ContainsFunc(e.edits, func(old analysis.TextEdit) bool {
		return old.Pos == pos && old.End == end && bytes.Equal(old.NewText, edit.NewText)
	}) {
		e.edits = append(e.edits, edit)
	}
}

func (e *editor) insert(pos token.Pos, text string) { e.edit(pos, pos, text) }

// replace is like edit, but spoils the fix if a comment would be lost.
func (e *editor) replace(pos, end token.Pos, text string) {
	if len(e.commentsIn(pos, end)) > 0 {
		e.lostComment = true
	}
	e.edit(pos, end, text)
}

// move replaces n with text, and returns its source with the edits made so far.
func (e *editor) move(n ast.Node, text string) string {
	within := func(edit analysis.TextEdit) bool { return holds(n, edit.Pos) }
	moved, done := "", n.Pos()
	for _, edit := range e.sorted() {
		if within(edit) {
			moved += e.text(done, edit.Pos) + string(edit.NewText)
			done = edit.End
		}
	}
	e.edits = slices.DeleteFunc(e.edits, within)
	e.edit(n.Pos(), n.End(), text)
	return moved + e.text(done, n.End())
}

func (e *editor) sorted() []analysis.TextEdit {
	return slices.SortedStableFunc(slices.Values(e.edits), func(a, b analysis.TextEdit) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End))
	})
}

// atLeast reports whether the file is known to have this version of Go.
func (e *editor) atLeast(goVersion string) bool {
	return version.Compare(cmp.Or(e.info.FileVersions[e.file], e.pass.Pkg.GoVersion()), goVersion) >= 0
}

// all reports whether f holds for each element.
func all[T any](list []T, f func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !f(x) })
}
