package report

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"

	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/ruletest"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/trace"
)

const doc = "// Package p.\r\n//\r\n// # Analyzer nojitter\r\n//\r\n// nojitter: summary\r\n//\r\n//\tcode\r\npackage p\r\n"

func TestDocumented(t *testing.T) {
	if a := Documented(doc); a.Name != "nojitter" || a.Doc != "summary\n\n\tcode" || a.URL != pages+"nojitter.md" {
		t.Errorf("got %q, %q, %q", a.Name, a.Doc, a.URL)
	}
}

// TestRule runs a rule that finds the calls of fault and strictFault.
func TestRule(t *testing.T) {
	find := func(pass *analysis.Pass, _ *site.Result) (findings []Finding) {
		for _, file := range pass.Files {
			for n := range ast.Preorder(file) {
				if call, ok := n.(*ast.CallExpr); ok {
					if name := types.ExprString(call.Fun); name == "fault" || name == "strictFault" {
						findings = append(findings, Finding{At: call.Lparen, Problem: "a\nfault", Remedy: "mend it", Level: Error.StrictIf(name != "fault")})
					}
				}
			}
		}
		return findings
	}
	ruletest.Run(t, func(s settings.Settings) *analysis.Analyzer { return Rule(doc, s, find) })
}

func TestEachSite(t *testing.T) {
	var (
		xor       = Finding{Problem: "xor", Fault: "xor"}
		endless   = Finding{Problem: "endless"}
		cancelled = Finding{Problem: "cancelled", Level: Strict}
		spinning  = Finding{Problem: "spinning", Level: Error}
		assumed   = Finding{Problem: "assumed", Level: Error, Path: &retry.Path{Op: retry.Operation{Assumed: true}}}
	)
	for name, test := range map[string]struct {
		call, helper []Finding
		want         []string
	}{
		"one per site":              {call: []Finding{xor, endless}, want: []string{"xor"}},
		"default before strict":     {call: []Finding{cancelled, xor}, want: []string{"xor"}},
		"error before warning":      {call: []Finding{xor, spinning}, want: []string{"spinning"}},
		"assumed to be remote":      {call: []Finding{assumed, spinning}, want: []string{"spinning"}},
		"the helper's":              {call: []Finding{endless}, helper: []Finding{endless}},
		"the helper's, but milder":  {call: []Finding{cancelled}, helper: []Finding{endless}},
		"worse than the helper's":   {call: []Finding{endless}, helper: []Finding{cancelled}, want: []string{"endless"}},
		"another than the helper's": {call: []Finding{endless, xor}, helper: []Finding{endless}, want: []string{"xor"}},
	} {
		call := &retry.Site{Pos: 10, End: 20, Form: trace.Callback, Helper: &retry.Site{}}
		find := EachSite(Policies(retry.Retry), func(_ *analysis.Pass, s *retry.Site) []Finding {
			if s == call.Helper {
				return slices.Clone(test.helper)
			}
			return slices.Clone(test.call)
		})
		outOfScope := []*retry.Site{{Kind: retry.Loop}, {Form: trace.ClientSend}, {Unjudged: "too large"}}

		var got []string
		for _, f := range find(nil, &site.Result{Result: classify.Result{Sites: append(outOfScope, call)}}) {
			if f.Exemption != "" {
				continue
			}
			got = append(got, f.Problem)
			if f.At != call.Pos {
				t.Errorf("%s: the finding stands at %d, outside its site", name, f.At)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

// TestNotStale checks the cases in which a missing finding proves nothing.
func TestNotStale(t *testing.T) {
	fset, file := parse(t, "package p\n\n//retrylint:ignore nojitter one client\nfunc f() {}\n")
	body := file.Decls[0].(*ast.FuncDecl).Body
	for name, test := range map[string]struct {
		pass  analysis.Pass
		sites []*retry.Site
		stale bool
	}{
		"judged":     {sites: []*retry.Site{{Pos: body.Pos(), End: body.End()}}, stale: true},
		"not judged": {sites: []*retry.Site{{Pos: body.Pos(), End: body.End(), Unjudged: "too large"}}},
		"type error": {pass: analysis.Pass{TypeErrors: make([]types.Error, 1)}},
		"dependency": {pass: analysis.Pass{Module: &analysis.Module{Version: "v1.0.0"}}},
	} {
		rule := Rule(doc, settings.Settings{}, func(*analysis.Pass, *site.Result) []Finding { return nil })
		test.pass.Fset, test.pass.Files = fset, []*ast.File{file}
		if stale := len(run(t, rule, test.pass, test.sites)) > 0; stale != test.stale {
			t.Errorf("%s: stale is %t", name, stale)
		}
	}
}

// run applies a rule to the syntax in a pass, and to sites that are made up.
func run(t testing.TB, rule *analysis.Analyzer, pass analysis.Pass, sites []*retry.Site) (diagnostics []analysis.Diagnostic) {
	pass.Pkg = types.NewPackage("p", "p")
	pass.ResultOf = map[*analysis.Analyzer]any{site.Analyzer: &site.Result{Result: classify.Result{Sites: sites}}}
	pass.Report = func(d analysis.Diagnostic) { diagnostics = append(diagnostics, d) }
	for _, a := range []*analysis.Analyzer{inspect.Analyzer, directive.Analyzer, rule} {
		pass.Analyzer = a
		result, err := a.Run(&pass)
		if err != nil {
			t.Fatal(err)
		}
		pass.ResultOf[a] = result
	}
	return diagnostics
}

// BenchmarkRule reports on a file in which every other function has a
// directive, and the rest share their causes in fours. The time per function
// should not grow with their number.
func BenchmarkRule(b *testing.B) {
	const pair = "//retrylint:ignore nojitter one client\nfunc f() { nap() }\nfunc g() { nap() }\n"
	for _, n := range []int{1000, 4000, 16000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			fset, file := parse(b, "package p\n"+strings.Repeat(pair, n/2))
			var sites []*retry.Site
			for i, decl := range file.Decls {
				sites = append(sites, &retry.Site{Pos: decl.Pos(), End: decl.End(), Loop: retry.Place{At: decl.Pos(), Line: 1 + i/(2*crowd)}})
			}
			rule := Rule(doc, settings.Settings{}, EachSite(Requests, func(_ *analysis.Pass, s *retry.Site) []Finding {
				return []Finding{{Cause: s.Loop}}
			}))
			for b.Loop() {
				if got := len(run(b, rule, analysis.Pass{Fset: fset, Files: []*ast.File{file}}, sites)); got != n/2/crowd {
					b.Fatalf("%d diagnostics", got)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/func")
		})
	}
}

func TestRegion(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func(least int) span {
		pos := token.Pos(rng.IntN(40))
		return span{pos, pos + token.Pos(least+rng.IntN(8))}
	}
	for range 2000 {
		spans := make([]span, rng.IntN(6))
		for i := range spans {
			spans[i] = draw(0)
		}
		probe := draw(1)
		want := slices.ContainsFunc(spans, func(s span) bool { return max(s.pos, probe.pos) < min(s.end, probe.end) })
		if union(spans).overlaps(probe) != want {
			t.Fatalf("%v overlaps %v: %t", spans, probe, !want)
		}
	}
}

func TestGenerated(t *testing.T) {
	const cgo, tool = "// Code generated by cmd/cgo; DO NOT EDIT.\n\n//line p.go:1:1\n", "// Code generated by a tool. DO NOT EDIT.\n\n"
	for header, want := range map[string]bool{
		"": false, tool: true, cgo: false, cgo + tool: true,
		"// Copyright.\n\n" + tool:                                                       true,
		cgo + "// Package p.\n":                                                          false,
		"// Code generated by cmd/cgo; DO NOT EDIT.\n\n":                                 true, // cgo's own declarations
		"// Code generated by cmd/cgo -godefs; DO NOT EDIT.\n\n":                         true,
		"// This file is auto-generated; do not change it.\n":                            false,
		"// Package p calls stubs that are generated.\n// Do not change the timeouts.\n": false,
	} {
		if _, file := parse(t, header+"package p\n"); generated(file) != want {
			t.Errorf("generated is %t for %q", !want, header)
		}
	}
}

func parse(t testing.TB, source string) (*token.FileSet, *ast.File) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	return fset, file
}
