package classify

import (
	"testing"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

func TestMattersToImporters(t *testing.T) {
	site := func(kind retry.Kind, op trace.Operation, paths int) *retry.Site {
		return &retry.Site{Kind: kind, Paths: make([]*retry.Path, paths), Trace: &trace.Site{Operations: []*trace.Operation{&op}}}
	}
	for name, test := range map[string]struct {
		site *retry.Site
		want bool
	}{
		"a retry":                   {site(retry.Retry, trace.Operation{Reach: trace.Remote}, 1), true},
		"a daemon in sight":         {site(retry.Loop, trace.Operation{Reach: trace.Remote}, 1), false},
		"a daemon yet to be wired":  {site(retry.Loop, trace.Operation{Reach: trace.Assumed}, 1), true},
		"no site":                   {site(retry.Other, trace.Operation{Reach: trace.Remote}, 0), false},
		"no site, but its callback": {site(retry.Other, trace.Operation{Callback: true}, 0), true},
	} {
		if got := mattersToImporters(test.site); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
