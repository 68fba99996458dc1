package golangci

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
)

// A config is the plugin's settings block in .golangci.yml. Each setting has
// the name of its flag.
type config struct {
	Strict          bool               `json:"strict"`
	Severity        retrylint.Severity `json:"severity"`
	IdempotencyKeys []string           `json:"idempotency-keys"`
	HarmlessURLs    []string           `json:"harmless-urls"`
	MaxAttempts     int                `json:"max-attempts"`
	Tests           bool               `json:"test"`
	Generated       bool               `json:"generated"`

	// Enable and Disable switch single rules on and off.
	Enable  []string `json:"enable"`
	Disable []string `json:"disable"`
}

func decodeConfig(raw any) (config, error) {
	conf, err := register.DecodeSettings[config](raw)
	if err != nil {
		return config{}, fmt.Errorf("%w (the settings are %s)", err, strings.Join(settingNames(), ", "))
	}
	return conf, nil
}

func settingNames() []string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[config]()) {
		names = append(names, field.Tag.Get("json"))
	}
	return names
}

func (c config) settings() retrylint.Settings {
	return retrylint.Settings{
		Strict:          c.Strict,
		Severity:        c.Severity,
		IdempotencyKeys: c.IdempotencyKeys,
		HarmlessURLs:    c.HarmlessURLs,
		MaxAttempts:     c.MaxAttempts,
		Tests:           c.Tests,
		Generated:       c.Generated,
	}
}

// rules returns the analyzers that c asks for.
func (c config) rules() ([]*analysis.Analyzer, error) {
	s := c.settings()
	if err := s.Validate(); err != nil {
		return nil, err
	}
	standard := retrylint.Analyzers(s)
	all := standard
	if !s.Strict {
		all = slices.Concat(standard, retrylint.StrictAnalyzers(s))
	}
	if err := c.checkRuleNames(all); err != nil {
		return nil, err
	}

	var rules []*analysis.Analyzer
	for _, rule := range all {
		on := slices.Contains(standard, rule) || slices.Contains(c.Enable, rule.Name)
		if on && !slices.Contains(c.Disable, rule.Name) {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

func (c config) checkRuleNames(all []*analysis.Analyzer) error {
	var known []string
	for _, rule := range all {
		known = append(known, rule.Name)
	}
	for _, name := range slices.Concat(c.Enable, c.Disable) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown rule %q (the rules are %s)", name, strings.Join(known, ", "))
		}
		if slices.Contains(c.Enable, name) && slices.Contains(c.Disable, name) {
			return fmt.Errorf("rule %q is in both enable and disable", name)
		}
	}
	return nil
}
