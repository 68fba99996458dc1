// Package retrylint is a suite of analyzers that find retry code which makes
// an outage worse. Each rule is also a package of its own under analyzers.
package retrylint

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers/backoffmath"
	"github.com/retrylint/retrylint/analyzers/bare429"
	"github.com/retrylint/retrylint/analyzers/constantbackoff"
	"github.com/retrylint/retrylint/analyzers/ctxsleep"
	"github.com/retrylint/retrylint/analyzers/drainedbody"
	"github.com/retrylint/retrylint/analyzers/immediateretry"
	"github.com/retrylint/retrylint/analyzers/lastwait"
	"github.com/retrylint/retrylint/analyzers/leakedresponse"
	"github.com/retrylint/retrylint/analyzers/lostfailure"
	"github.com/retrylint/retrylint/analyzers/nestedretry"
	"github.com/retrylint/retrylint/analyzers/nilresponse"
	"github.com/retrylint/retrylint/analyzers/nojitter"
	"github.com/retrylint/retrylint/analyzers/nonidempotent"
	"github.com/retrylint/retrylint/analyzers/permanentretry"
	"github.com/retrylint/retrylint/analyzers/repeatedsuccess"
	"github.com/retrylint/retrylint/analyzers/retryafter"
	"github.com/retrylint/retrylint/analyzers/retrydirective"
	"github.com/retrylint/retrylint/analyzers/silentretry"
	"github.com/retrylint/retrylint/analyzers/spentcontext"
	"github.com/retrylint/retrylint/analyzers/unboundedretry"
	"github.com/retrylint/retrylint/internal/settings"
)

// Settings adjust the rules. The zero value is the defaults.
type Settings = settings.Settings

// A Severity tells how much a finding matters. It is the Category of its diagnostic.
type Severity = settings.Severity

// The severities.
const (
	Error   = settings.Error   // not what the author meant, or harmful in any deployment
	Warning = settings.Warning // a policy that hurts in some deployments
)

// Analyzers returns the rules that are on by default, the check of
// directives, and with s.Strict the strict rules.
func Analyzers(s Settings) []*analysis.Analyzer {
	suite := []*analysis.Analyzer{
		immediateretry.New(s),
		nojitter.New(s),
		unboundedretry.New(s),
		retryafter.New(s),
		nonidempotent.New(s),
		permanentretry.New(s),
		drainedbody.New(s),
		backoffmath.New(s),
		nestedretry.New(s),
		bare429.New(s),
		lostfailure.New(s),
		repeatedsuccess.New(s),
		spentcontext.New(s),
		leakedresponse.New(s),
		nilresponse.New(s),
		retrydirective.New(s),
	}
	if s.Strict {
		suite = append(suite, StrictAnalyzers(s)...)
	}
	return suite
}

// StrictAnalyzers returns the strict rules alone, whatever s.Strict is.
func StrictAnalyzers(s Settings) []*analysis.Analyzer {
	return []*analysis.Analyzer{
		constantbackoff.New(s),
		silentretry.New(s),
		ctxsleep.New(s),
		lastwait.New(s),
	}
}
