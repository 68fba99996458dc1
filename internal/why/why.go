// Package why answers "retrylint why FILE:LINE": what the code at a line does
// when its operation fails, what each rule makes of that, and on what
// assumptions. It judges nothing itself: the steps come from the traces, and
// the reasons from the classifier and the rules.
package why

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/steps"
)

// A Question asks about one line.
type Question struct {
	Line     Line
	Dir      string // that paths are relative to
	Settings settings.Settings

	// Rules have run on the package, in its test and generated files too.
	// Strict are those of them that the settings leave out.
	Rules, Strict []*analysis.Analyzer
}

// An answer is being written.
type answer struct {
	Question
	page
	pkg    *load.Package
	source *steps.Source
	faults finding.Faults
}

// FileIn returns the file of a package that holds the line, or nil.
func (q Question) FileIn(pkg *load.Package) *ast.File {
	for _, file := range pkg.Files {
		if info, err := os.Stat(pkg.Fset.File(file.FileStart).Name()); err == nil && os.SameFile(info, q.Line.file) {
			return file
		}
	}
	return nil
}

// Answer explains the line. It fails if that is in no declaration of the file.
func (q Question) Answer(pkg *load.Package, file *ast.File) (string, error) {
	tf := pkg.Fset.File(file.FileStart)
	if q.Line.Number > tf.LineCount() {
		return "", fmt.Errorf("%s ends at line %d", q.Line.Path, tf.LineCount())
	}
	line := extent{tf.LineStart(q.Line.Number), file.FileEnd}
	if q.Line.Number < tf.LineCount() {
		line.end = tf.LineStart(q.Line.Number + 1)
	}
	decls := finding.DeclarationsOf(file)
	i := slices.IndexFunc(decls, func(d finding.Declaration) bool { return line.overlaps(extent{d.Pos, d.End}) })
	if i < 0 {
		return "", fmt.Errorf("%s is in no function", q.Line)
	}

	a := &answer{Question: q, page: page{dir: q.Dir}, pkg: pkg, source: steps.NewSource(pkg.DirOf), faults: finding.FaultsIn(pkg)}
	if !slices.Contains(report.Files(&analysis.Pass{Fset: pkg.Fset, Files: pkg.Files}, q.Settings), file) {
		a.paragraph("This is test or generated code: its findings are reported only with -test or -generated.")
	}
	a.explain(line, decls[i])
	return a.String(), nil
}

// An extent is the source from pos up to end.
type extent struct{ pos, end token.Pos }

func extentOf(s *retry.Site) extent { return extent{s.Pos, s.End} }

func (e extent) overlaps(other extent) bool { return e.pos < other.end && other.pos < e.end }

func (e extent) contains(pos token.Pos) bool { return e.pos <= pos && pos < e.end }

func (e extent) sitesOf(all []*retry.Site) []*retry.Site {
	return slices.DeleteFunc(slices.Clone(all), func(s *retry.Site) bool { return !e.overlaps(extentOf(s)) })
}

// explain describes the innermost site at the line, and the loops there that are
// none. For a line outside all of those it looks at the whole declaration.
func (a *answer) explain(line extent, decl finding.Declaration) {
	whole, found := extent{decl.Pos, decl.End}, a.pkg.Sites
	sites, others := line.sitesOf(found.Sites), line.sitesOf(found.Others)
	shown := innermost(sites)
	if len(sites)+len(others) == 0 {
		sites, others = whole.sitesOf(found.Sites), whole.sitesOf(found.Others)
		if shown = innermost(sites); len(shown) < len(sites) {
			shown = nil
		}
	}
	if len(sites)+len(others) == 0 {
		a.heading(a.position(line.pos), decl.Name+" has no retry site: it has no loop, and no recursion or call of a retry helper that is seen to repeat a failure")
	}
	for _, s := range others {
		isAround := func(site *retry.Site) bool { return s.Pos < site.Pos && site.End <= s.End }
		if !slices.ContainsFunc(shown, isAround) {
			a.describeOther(s)
		}
	}
	for _, s := range shown {
		a.describeSite(s)
	}
	a.listOtherRules(whole, shown)
	a.listSites("Also in "+decl.Name+":", whole.sitesOf(found.Sites), shown)
	a.listSites("Sites of this package that run "+decl.Name+" as they retry:", runningThrough(whole, found.Sites), shown)
}

// innermost returns the smallest of the sites. There are several if one call wires up several.
func innermost(sites []*retry.Site) []*retry.Site {
	if len(sites) == 0 {
		return nil
	}
	least := slices.MinFunc(sites, func(a, b *retry.Site) int { return cmp.Compare(a.End-a.Pos, b.End-b.Pos) })
	return slices.DeleteFunc(slices.Clone(sites), func(s *retry.Site) bool { return extentOf(s) != extentOf(least) })
}

// runningThrough returns the sites elsewhere whose failures lead through some code.
func runningThrough(code extent, all []*retry.Site) (sites []*retry.Site) {
	for _, s := range all {
		if !code.overlaps(extentOf(s)) && leadsThrough(s, code) {
			sites = append(sites, s)
		}
	}
	return sites
}

func leadsThrough(s *retry.Site, code extent) bool {
	for _, p := range s.Paths {
		for _, e := range p.Trial.Real.Attempts[1].Before {
			for l := e.At; l != nil; l = l.Caller {
				if code.contains(l.Pos) {
					return true
				}
			}
		}
	}
	return false
}

func (a *answer) listSites(title string, sites, shown []*retry.Site) {
	var rows []row
	for _, s := range sites {
		if !slices.Contains(shown, s) {
			rows = append(rows, row{a.position(s.Pos), a.introduce(s)})
		}
	}
	a.table(title, rows)
}

func (a *answer) position(pos token.Pos) string { return a.place(a.pkg.Fset.Position(pos)) }
