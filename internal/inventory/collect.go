package inventory

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers/bare429"
	"github.com/retrylint/retrylint/analyzers/nestedretry"
	"github.com/retrylint/retrylint/analyzers/retrydirective"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/trace"
)

// A collector turns analyzed packages into entries.
type collector struct {
	settings settings.Settings
	dir      string // that positions are relative to
}

// A part is what one package adds to the inventory. The cache stands in for
// the visit of a package, so this has to be plain data, and all that a visit yields.
type part struct {
	entries []*entry
	callees map[callSite]destination
}

func (c *collector) visit(pkg *load.Package) part {
	found := part{callees: calleesIn(pkg)}
	files := report.Files(&analysis.Pass{Fset: pkg.Fset, Files: pkg.Files}, c.settings)
	var sites []*retry.Site
	entries := make(map[*retry.Site]*entry)
	for _, site := range slices.Concat(pkg.Sites.Sites, unreportedSenders(pkg.Sites.Others)) {
		file := slices.IndexFunc(files, func(f *ast.File) bool { return f.FileStart <= site.Pos && site.Pos <= f.FileEnd })
		if file < 0 || site.Kind == retry.Other || isIllTyped(site) {
			continue
		}
		// What a site does once its context has ended is no part of an outage.
		paths := slices.DeleteFunc(slices.Clone(site.Paths), func(p *retry.Path) bool { return p.Cancelled })
		if len(paths) == 0 && site.Unjudged == "" {
			continue
		}
		e := c.entry(pkg, site, paths)
		e.limit = limitOf(pkg.Info, files[file], site, paths)
		found.entries = append(found.entries, e)
		if site.Form != trace.Through {
			sites, entries[site] = append(sites, site), e
		}
	}

	for _, d := range faultsIn(pkg) {
		if site := siteOf(d, sites); site != nil {
			e := entries[site]
			e.findings = append(e.findings, finding{d.Analyzer.Name, d.Message, c.position(pkg.Fset.Position(d.Pos))})
		}
	}
	return found
}

// join returns the entries of all packages, with the destinations that the calls of any show.
func join(parts []part) (entries []*entry) {
	callees := make(map[callSite]destination)
	for _, p := range parts {
		entries = append(entries, p.entries...)
		maps.Copy(callees, p.callees)
	}
	for _, e := range entries {
		for _, r := range e.routes {
			r.to = cmp.Or(callees[r.call], r.to)
		}
	}
	return entries
}

// isIllTyped reports whether a site stands for a function with a type error, which
// may hold no retry at all. The error is reported in its place.
func isIllTyped(site *retry.Site) bool { return strings.Contains(site.Unjudged, "type error") }

func (c *collector) entry(pkg *load.Package, site *retry.Site, paths []*retry.Path) *entry {
	e := &entry{
		position:   c.position(pkg.Fset.Position(site.Pos)),
		endLine:    pkg.Fset.Position(site.End).Line,
		source:     excerpt(pkg, site),
		pkg:        pkg.Types.Path(),
		function:   site.Func,
		kind:       site.Kind,
		form:       site.Form,
		library:    site.Library,
		unjudged:   site.Unjudged,
		home:       homeOf(site.Trace),
		policies:   policiesOf(paths),
		retryAfter: retryAfterOf(paths),
		key:        keyUseOf(paths, c.settings.IdempotencyKeys),
		countLine:  countTest(paths).Line,
		routes:     routesOf(site, paths, pkg.Types.Name(), c.settings.IdempotencyKeys),
	}
	if site.Form == trace.Through {
		e.loop = loopRef{homeOf(site.Trace.Helper), site.Trace.Helper.Func}
	}
	if site.Trace.Wired {
		e.wiredAt = []position{e.position}
	} else if site.Helper != nil {
		e.helper = site.Helper.Func
	}
	return e
}

func (c *collector) position(p token.Position) position {
	if rel, err := filepath.Rel(c.dir, p.Filename); err == nil && filepath.IsLocal(rel) {
		p.Filename = rel
	}
	return position{filepath.ToSlash(p.Filename), p.Line, p.Column}
}

// faultsIn returns the findings of a package as if each were reported alone, so
// that all the sites with a fault in one helper show it.
func faultsIn(pkg *load.Package) (all []load.Diagnostic) {
	for rule, result := range pkg.Results {
		result, _ := result.(report.Result)
		for _, f := range result.Faults {
			if !f.Withheld {
				all = append(all, load.Diagnostic{Analyzer: rule, Diagnostic: f.Diagnostic})
			}
		}
	}
	return all
}

// siteOf returns the innermost site that a diagnostic can be about, or nil.
func siteOf(d load.Diagnostic, sites []*retry.Site) *retry.Site {
	rule := d.Analyzer.Name
	if rule == bare429.Analyzer.Name || rule == retrydirective.Analyzer.Name {
		return nil
	}
	var innermost *retry.Site
	for _, site := range sites {
		if d.Pos < site.Pos || d.Pos >= site.End {
			continue
		}
		// This finding stands on the inner site, but is about the outer one.
		if rule == nestedretry.Analyzer.Name && !slices.ContainsFunc(site.Paths, func(p *retry.Path) bool { return len(p.Inner) > 0 }) {
			continue
		}
		// One call may wire up several sites, and then the message names the one.
		if site.Trace.Wired && strings.Contains(d.Message, site.Home.String()) {
			return site
		}
		if innermost == nil || site.End-site.Pos < innermost.End-innermost.Pos {
			innermost = site
		}
	}
	return innermost
}

// excerptLines is the most source that the page shows of one site.
const excerptLines = 60

// excerpt copies the first lines of a site, less the indentation of its first.
func excerpt(pkg *load.Package, site *retry.Site) []string {
	start, end := pkg.Fset.PositionFor(site.Pos, false), pkg.Fset.PositionFor(site.End, false)
	source, ok := pkg.Source[start.Filename]
	if !ok {
		return nil
	}
	var lines []string
	var margin string
	for line := range bytes.Lines(source[start.Offset-(start.Column-1):]) {
		text := retry.Redact(strings.TrimRight(string(line), "\r\n"))
		if len(lines) == 0 {
			margin = text[:len(text)-len(strings.TrimLeft(text, " \t"))]
		}
		if len(lines) == excerptLines {
			return append(lines, "…")
		}
		if lines = append(lines, strings.TrimPrefix(text, margin)); len(lines) > end.Line-start.Line {
			break
		}
	}
	return lines
}
