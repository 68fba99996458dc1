// Package site defines the analyzer that every rule requires: it finds and
// describes the retry sites of a package, and reports nothing.
package site

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/explore"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// Analyzer yields a *Result.
var Analyzer = &analysis.Analyzer{
	Name:             "retrysite",
	Doc:              "find and describe retry sites",
	Run:              run,
	FactTypes:        []analysis.Fact{new(sketch.Fact)},
	ResultType:       reflect.TypeFor[*Result](),
	RunDespiteErrors: true,
}

// A Result holds what was found in one package, in source order. It is empty
// for a package outside the project.
type Result struct {
	classify.Result
	Refusals []trace.Refusal
	Slips    []trace.Slip // that show in delay functions on their own

	Misreadings []trace.Misreading
	SecondSends []trace.SecondSend
}

func run(pass *analysis.Pass) (any, error) {
	versioned := pass.Module != nil && pass.Module.Version != ""
	inModule := pass.Module != nil && pass.Module.Path != "" && pass.Module.Path != "std" && pass.Module.Path != "cmd"
	if !inModule && known.Standard(pass.Pkg.Path()) {
		return new(Result), nil
	}

	var imports []*sketch.Fact
	for _, pkg := range pass.Pkg.Imports() {
		if fact := new(sketch.Fact); pass.ImportPackageFact(pkg, fact) {
			imports = append(imports, fact)
		}
	}
	src := sketch.Source{Fset: pass.Fset, Files: pass.Files, Types: pass.Pkg, Info: pass.TypesInfo, Errors: pass.TypeErrors}
	prog := sketch.NewProgram(imports)
	if src.Foreign = versioned; versioned {
		src.Version = pass.Module.Version
		pass.ExportPackageFact(sketch.NewFact(sketch.Summarize(src, prog), imports))
		return new(Result), nil
	}

	lowered := sketch.Lower(src, prog)
	traced := explore.Package(prog, lowered)
	result := &Result{classify.Package(traced.Sites), traced.Refusals, traced.Slips, traced.Misreadings, traced.SecondSends}
	for _, m := range result.Misreadings {
		lowered.Package.Misreading = append(lowered.Package.Misreading, m.Func)
	}
	markReportedAdvice(prog, result.Sites)
	lowered.Package.Ignores = ignoresOn(pass, traced.Sites)
	lowered.Package.Retrying, lowered.Package.Relaying, lowered.Package.Claimed = result.Retrying, result.Relaying, result.Claimed
	pass.ExportPackageFact(lowered.Export(src, imports))
	return result, nil
}

// markReportedAdvice marks the paths whose advice is misread by a function that has the finding in its own package.
func markReportedAdvice(prog *sketch.Program, sites []*retry.Site) {
	for _, s := range sites {
		for _, p := range s.Paths {
			for l := p.Advice.Read; l != nil && !p.Advice.Reported; l = l.Caller {
				p.Advice.Reported = l.Code == trace.Project && slices.Contains(prog.Package(l.Package).Misreading, l.Func)
			}
		}
	}
}

// ignoresOn returns the rules that directives silence for the package's own sites.
func ignoresOn(pass *analysis.Pass, sites []*trace.Site) (ignores []sketch.Ignore) {
	for _, file := range pass.Files {
		for _, d := range directive.Ignores(pass.Fset, file) {
			for _, s := range sites {
				if s.Start == nil || s.Wired {
					continue
				}
				if d.End <= s.Pos || s.End <= d.Pos {
					continue
				}
				for _, rule := range d.Rules {
					ignores = append(ignores, sketch.Ignore{Rule: rule, File: s.Start.File, Site: s.Start.Line})
				}
			}
		}
	}
	return ignores
}
