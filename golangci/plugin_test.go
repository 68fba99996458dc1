package golangci

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
)

// block is a settings block as golangci-lint hands it over.
type block = map[string]any

func load(settings block) ([]*analysis.Analyzer, error) {
	construct, err := register.GetPlugin("retrylint")
	if err != nil {
		return nil, err
	}
	p, err := construct(settings)
	if err != nil {
		return nil, err
	}
	return p.BuildAnalyzers()
}

func TestRuleSelection(t *testing.T) {
	for _, test := range []struct {
		name     string
		settings block
		on, off  []string
	}{
		{"defaults", nil, []string{"nojitter", "retrydirective"}, []string{"ctxsleep"}},
		{"strict", block{"strict": true}, []string{"nojitter", "ctxsleep"}, nil},
		{"disable", block{"disable": []string{"nojitter"}}, []string{"bare429"}, []string{"nojitter"}},
		{"enable", block{"enable": []string{"ctxsleep"}}, []string{"nojitter", "ctxsleep"}, []string{"silentretry"}},
		{"enable what is on", block{"strict": true, "enable": []string{"ctxsleep"}}, []string{"ctxsleep"}, nil},
		{"strict but one", block{"strict": true, "disable": []string{"ctxsleep"}}, []string{"silentretry"}, []string{"ctxsleep"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			rules, err := load(test.settings)
			if err != nil {
				t.Fatal(err)
			}
			if err := analysis.Validate(rules); err != nil {
				t.Fatal(err)
			}
			count := make(map[string]int)
			for _, rule := range rules {
				count[rule.Name]++
			}
			for _, name := range test.on {
				if count[name] != 1 {
					t.Errorf("%s runs %d times, want once", name, count[name])
				}
			}
			for _, name := range test.off {
				if count[name] != 0 {
					t.Errorf("%s runs, want it off", name)
				}
			}
		})
	}
}

func TestBadSettings(t *testing.T) {
	for _, test := range []struct {
		settings block
		want     string
	}{
		{block{"strikt": true}, `unknown field "strikt" (the settings are strict, `},
		{block{"max-attempts": "many"}, "max-attempts"},
		{block{"severity": "fatal"}, `severity is "fatal"; want error or warning`},
		{block{"max-attempts": -1}, "-1"},
		{block{"disable": []string{"jitter"}}, `unknown rule "jitter" (the rules are `},
		{block{"enable": []string{"jitter"}}, `unknown rule "jitter"`},
		{block{"enable": []string{"ctxsleep"}, "disable": []string{"ctxsleep"}}, `"ctxsleep" is in both`},
	} {
		if _, err := load(test.settings); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("settings %v: error %v, want one with %q", test.settings, err, test.want)
		}
	}
}

func TestSettingsMatchFlags(t *testing.T) {
	var want retrylint.Settings
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	want.Register(flags)
	flags.VisitAll(func(f *flag.Flag) {
		if !slices.Contains(settingNames(), f.Name) {
			t.Errorf("flag -%s has no setting", f.Name)
		}
	})

	args := "-strict -severity=error -idempotency-keys=a,b -harmless-urls=/c -max-attempts=4 -test -generated"
	if err := flags.Parse(strings.Fields(args)); err != nil {
		t.Fatal(err)
	}
	conf, err := decodeConfig(block{
		"strict":           true,
		"severity":         "error",
		"idempotency-keys": []string{"a", "b"},
		"harmless-urls":    []string{"/c"},
		"max-attempts":     4,
		"test":             true,
		"generated":        true,
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := conf.settings(); !reflect.DeepEqual(got, want) {
		t.Errorf("settings give %+v, flags give %+v", got, want)
	}
}

func TestAdaptDropsRelatedInformationAlone(t *testing.T) {
	want := analysis.Diagnostic{Pos: 1, Message: "fault", SuggestedFixes: []analysis.SuggestedFix{{Message: "fix"}}}
	rule := &analysis.Analyzer{Run: func(pass *analysis.Pass) (any, error) {
		d := want
		d.Related = []analysis.RelatedInformation{{Pos: 2, Message: "cause"}}
		pass.Report(d)
		return nil, nil
	}}

	var got analysis.Diagnostic
	if _, err := adapt(rule).Run(&analysis.Pass{Report: func(d analysis.Diagnostic) { got = d }}); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("reported %+v, want %+v", got, want)
	}
}
