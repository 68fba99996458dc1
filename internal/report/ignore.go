package report

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/retry"
)

// ignoresIn returns the directives of the files that name the running rule.
func ignoresIn(pass *analysis.Pass, files []*ast.File) (ignores []*directive.Directive) {
	directives := pass.ResultOf[directive.Analyzer].(directive.Result)
	for _, file := range files {
		for _, d := range directives[file] {
			if slices.Contains(d.Rules, pass.Analyzer.Name) {
				ignores = append(ignores, d)
			}
		}
	}
	return ignores
}

// coveredBy returns the code that the directives are about.
func coveredBy(ignores []*directive.Directive) region {
	var spans []span
	for _, d := range ignores {
		spans = append(spans, span{d.Pos, d.End})
	}
	return union(spans)
}

// stale returns a diagnostic for each directive that covers no finding, except
// where one may be missing only because the code could not be judged, or may
// stand in an importer that wires the site up. A package-ignore may be there for
// files that this build leaves out.
func stale(pass *analysis.Pass, ignores []*directive.Directive, findings []Finding, sites []*retry.Site) (all []analysis.Diagnostic) {
	if len(ignores) == 0 || len(pass.TypeErrors) > 0 {
		return nil
	}
	var spans []span
	for _, f := range findings {
		spans = append(spans, spanAt(f.At), spanAt(f.placeToFix()))
	}
	wirable := constructedTypes(pass.Pkg)
	for _, s := range sites {
		if s.Unjudged != "" || wirable[receiverOf(s.Func)] {
			spans = append(spans, span{s.Pos, s.End})
		}
	}
	inUse := union(spans)

	for _, d := range ignores {
		if d.CoversPackage() || inUse.overlaps(span{d.Pos, d.End}) {
			continue
		}
		remedy := "remove the directive"
		if len(d.Rules) > 1 {
			remedy = "remove that rule from the directive"
		}
		all = append(all, analysis.Diagnostic{
			Pos:      d.Comment.Pos(),
			End:      d.Comment.End(),
			Category: string(Warning.Severity()),
			Message:  fmt.Sprintf("there is no %s finding to ignore here; %s, or move it to the finding's line", pass.Analyzer.Name, remedy),
		})
	}
	return all
}

// constructedTypes names the types of a package that importers can have it make from their own operands.
func constructedTypes(pkg *types.Package) map[string]bool {
	if pkg == nil || pkg.Name() == "main" {
		return nil
	}
	names := make(map[string]bool)
	for _, name := range pkg.Scope().Names() {
		fn, ok := pkg.Scope().Lookup(name).(*types.Func)
		if !ok || !fn.Exported() {
			continue
		}
		sig := fn.Signature()
		if sig.Params().Len() == 0 || sig.Results().Len() == 0 {
			continue
		}
		made := types.Unalias(sig.Results().At(0).Type())
		if pointer, ok := made.(*types.Pointer); ok {
			made = types.Unalias(pointer.Elem())
		}
		if named, ok := made.(*types.Named); ok && named.Obj().Pkg() == pkg {
			names[named.Obj().Name()] = true
		}
	}
	return names
}

// receiverOf returns the T of "T.Method", or "" for a function.
func receiverOf(function string) string {
	return function[:max(0, strings.IndexByte(function, '.'))]
}
