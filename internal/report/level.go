package report

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Level tells how much a finding matters. Levels are ordered, and the zero
// level is Warning.
type Level int8

const (
	Strict  Level = iota - 1 // mostly harmless: a warning that only -strict reports
	Warning                  // a policy that hurts in some deployments
	Error                    // not what the author meant, or harmful in any deployment
)

// Severity returns the level as users see it.
func (l Level) Severity() settings.Severity {
	if l == Error {
		return settings.Error
	}
	return settings.Warning
}

// wanted reports whether the settings ask for findings of this level.
func (l Level) wanted(s settings.Settings) bool {
	return s.Reports(l.Severity()) && (l != Strict || s.Strict)
}

// StrictIf returns Strict if the fault is of a harmless kind, and otherwise l.
func (l Level) StrictIf(harmless bool) Level {
	if harmless {
		return Strict
	}
	return l
}

// ErrorIf returns Error if the fault is of a grave kind, and otherwise Warning.
func ErrorIf(grave bool) Level {
	if grave {
		return Error
	}
	return Warning
}

// level returns the level that the evidence bears out.
func (f *Finding) level() Level {
	if f.Path != nil && f.Path.Op.Assumed && !f.remote {
		return min(f.Level, Warning)
	}
	return f.Level
}

// confirmRemote marks the findings in those retry helpers which some call in the
// package hands a remote operation. The helper alone can only assume one.
func confirmRemote(findings []Finding, sites []*retry.Site) {
	isRemote := func(p *retry.Path) bool { return p.Op.Remote && !p.Op.Assumed }
	helpers := make(map[token.Pos]bool)
	for _, call := range sites {
		if call.Helper != nil && slices.ContainsFunc(call.Paths, isRemote) {
			helpers[call.Helper.Pos] = true
		}
	}
	for i, f := range findings {
		findings[i].remote = f.site != nil && helpers[f.site.Pos]
	}
}
