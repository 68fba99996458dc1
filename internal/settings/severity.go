package settings

import "errors"

// A Severity tells how much a finding matters. It is the Category of its diagnostic.
type Severity string

const (
	// Error is for code that does not do what its author meant, or does harm
	// in any deployment.
	Error Severity = "error"

	// Warning is for a policy that hurts in some deployments.
	Warning Severity = "warning"
)

func (s Severity) validate() error {
	if s != Error && s != Warning {
		return errors.New("want error or warning")
	}
	return nil
}

// Reports tells whether findings of a severity are wanted.
func (s *Settings) Reports(severity Severity) bool { return severity == Error || s.Severity != Error }
