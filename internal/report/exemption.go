package report

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
)

// The exemptions that several rules make.
const (
	Local        = "the operation is local, so there is no server to protect"
	Corrective   = "something is changed, so the next attempt is a different one"
	Rereads      = "each attempt is built from a fresh answer of another call"
	Delegated    = "a function that retrylint cannot see decides what is retried"
	Unlikely     = "net/http is not known to give an error with that text"
	RetriedBelow = "a site further down retries this failure, and is judged for it"
	Probe        = "it is a readiness probe"
)

// Exempt returns a rule's reason for finding no fault on a path. With a nil
// path the reason holds for the whole site.
func Exempt(p *retry.Path, reason string) Finding { return Finding{Path: p, Exemption: reason} }

// Sift divides the paths of a site into those that a rule goes on to judge, and
// the exemptions of the rest. A path to judge is one of [evidence.Paths] for
// which exemption returns "".
func Sift(site *retry.Site, exemption func(*retry.Path) string) (paths []*retry.Path, exempt []Finding) {
	for _, p := range evidence.Paths(site) {
		if p.Failure.Unlikely {
			exempt = append(exempt, Exempt(p, Unlikely))
		} else if reason := exemption(p); reason != "" {
			exempt = append(exempt, Exempt(p, reason))
		} else {
			paths = append(paths, p)
		}
	}
	for _, p := range site.Paths {
		if !p.Op.Remote {
			exempt = append(exempt, Exempt(p, Local))
		}
	}
	return paths, exempt
}

// An Exemption is a reason why a rule reports nothing, for "retrylint why".
type Exemption struct {
	Reason string
	Pos    token.Pos
	Site   *retry.Site // nil for a check that needs no site
	Path   *retry.Path // nil if the reason holds for the whole site
}

// splitExemptions parts the faults among some findings from the exemptions.
func splitExemptions(findings []Finding) (faults, exempt []Finding) {
	for _, f := range findings {
		if f.Exemption != "" {
			exempt = append(exempt, f)
		} else {
			faults = append(faults, f)
		}
	}
	return faults, exempt
}

// silenced returns the exemption that a directive makes of a finding.
func (f *Finding) silenced(directive string) Finding {
	return Finding{At: f.At, site: f.site, Exemption: directive + " silences this finding: " + f.Problem}
}

func exemptionsOf(exempt []Finding) (all []Exemption) {
	for _, f := range exempt {
		all = append(all, Exemption{f.Exemption, f.At, f.site, f.Path})
	}
	return all
}
