package why

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/steps"
)

// listRules gives each rule's finding on a site, or else its reasons for having none.
func (a *answer) listRules(s *retry.Site) {
	isAbout := func(site *retry.Site, pos token.Pos) bool {
		return site == s || site == nil && extentOf(s).contains(pos)
	}
	var found, exempt []row
	var rulesByReason grouping[string, string]
	for _, rule := range a.Rules {
		findings, reasons := a.findingsOf(rule, isAbout), a.reasonsOf(rule, isAbout)
		switch {
		case len(findings) > 0:
			found = append(found, findings...)
		case len(reasons) == 0:
			rulesByReason.add("nothing to report", rule.Name)
		case len(reasons) == 1:
			rulesByReason.add(reasons[0].text, rule.Name)
		default:
			exempt = append(exempt, reasons...)
		}
	}
	var shared []row
	for _, reason := range rulesByReason.keys {
		if rules := rulesByReason.values[reason]; len(rules) == 1 {
			exempt = append(exempt, row{rules[0], reason})
		} else {
			shared = append(shared, row{output.Count(len(rules), "rule"), reason + " (" + strings.Join(rules, ", ") + ")"})
		}
	}
	a.table("Findings:", found)
	a.table("No finding:", append(exempt, shared...))
}

// listOtherRules gives the verdicts of the checks that need no site, on the rest of a declaration.
func (a *answer) listOtherRules(decl extent, shown []*retry.Site) {
	isAbout := func(site *retry.Site, pos token.Pos) bool {
		isShown := slices.ContainsFunc(shown, func(s *retry.Site) bool { return extentOf(s).contains(pos) })
		return site == nil && decl.contains(pos) && !isShown
	}
	var rows []row
	for _, rule := range a.Rules {
		rows = append(rows, a.findingsOf(rule, isAbout)...)
		rows = append(rows, a.reasonsOf(rule, isAbout)...)
	}
	a.table("Checks that need no site:", rows)
}

// A subject tells whether a verdict on a site, or at a position outside any, is asked for.
type subject func(*retry.Site, token.Pos) bool

func (a *answer) findingsOf(rule *analysis.Analyzer, isAbout subject) (rows []row) {
	faults := a.faults[rule.Name]
	reported := report.Group(faults)
	for _, f := range faults {
		if !isAbout(f.Site, f.Pos) {
			continue
		}
		level := cmp.Or(f.Category, string(report.Warning.Severity()))
		switch {
		case slices.Contains(a.Strict, rule), f.Strict && !a.Settings.Strict:
			level = "only with -strict,"
		case f.Withheld:
			level += ", which -severity hides,"
		case f.StandsAtCause():
			level += ", reported in the function that is at fault,"
		case !slices.ContainsFunc(reported, func(other report.Fault) bool { return other.Pos == f.Pos }):
			level += ", reported with the other sites that have the same fault,"
		}
		rows = append(rows, row{rule.Name, fmt.Sprintf("%s at %s: %s", level, a.position(f.Pos), f.Message)})
	}
	return rows
}

// reasonsOf returns a rule's exemptions. One that holds for the whole site is
// all that need be said; those of single paths name their failures.
func (a *answer) reasonsOf(rule *analysis.Analyzer, isAbout subject) (rows []row) {
	result, _ := a.pkg.Results[rule].(report.Result)
	var byReason grouping[string, steps.Failure]
	for _, e := range result.Exemptions {
		switch {
		case !isAbout(e.Site, e.Pos):
		case e.Site == nil:
			rows = append(rows, row{rule.Name, fmt.Sprintf("none at %s: %s", a.position(e.Pos), e.Reason)})
		case e.Path == nil:
			return []row{{rule.Name, e.Reason}}
		default:
			byReason.add(e.Reason, steps.FailureOf(e.Path))
		}
	}

	reasons := byReason.keys
	slices.SortStableFunc(reasons, func(x, y string) int { return cmp.Compare(len(byReason.values[x]), len(byReason.values[y])) })
	label := rule.Name
	for i, reason := range reasons {
		if i+1 < len(reasons) {
			reason = "after " + steps.Failures(byReason.values[reason]...) + ": " + reason
		} else if i > 0 {
			reason = "otherwise: " + reason
		}
		rows, label = append(rows, row{label, reason}), ""
	}
	return rows
}
