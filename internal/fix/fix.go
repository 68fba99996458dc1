// Package fix builds the suggested fixes that the rules attach to their
// findings.
//
// Each function returns one fix, or nil when no single edit is certainly
// right. A site has one finding per rule, so a fix mends every path of the
// site that has the fault, or is not offered.
//
// Several fixes can touch one wait, and drivers merge them as text, in any
// order. They keep out of each other's way like this: [ContextSleep] edits
// only what is outside the duration, [Jitter] inserts at the duration's two
// ends, and an edit within the duration replaces text and never just inserts.
package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"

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
	var err error
	if e.src, err = pass.ReadFile(e.token.Name()); err != nil || len(e.src) != e.token.Size() {
		return nil
	}
	if !mend(e) || e.lostComment || len(e.edits) == 0 {
		return nil
	}
	slices.SortStableFunc(e.edits, func(a, b analysis.TextEdit) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End))
	})
	return []analysis.SuggestedFix{{Message: title, TextEdits: e.edits}}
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

// atLeast reports whether the file is known to have this version of Go.
func (e *editor) atLeast(goVersion string) bool {
	return version.Compare(cmp.Or(e.info.FileVersions[e.file], e.pass.Pkg.GoVersion()), goVersion) >= 0
}

// all reports whether f holds for each element of a list that is not empty.
func all[T any](list []T, f func(T) bool) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(x T) bool { return !f(x) })
}
