package directive

import (
	"slices"
	"strings"
	"testing"
)

var comments = []struct {
	text  string
	verb  verb
	rules []string
	err   string
}{
	{text: "//retrylint:ignore nojitter one client", verb: ignore, rules: []string{"nojitter"}},
	{text: "//retrylint:ignore\tnojitter,bare429\tone client", verb: ignore, rules: []string{"nojitter", "bare429"}},
	{text: "//retrylint:ignore nojitter https://example.com/why", verb: ignore, rules: []string{"nojitter"}},
	{text: "//retrylint:ignore nojitter 只有一个客户端", verb: ignore, rules: []string{"nojitter"}},
	{text: "//retrylint:file-ignore nojitter one client", verb: fileIgnore, rules: []string{"nojitter"}},
	{text: "//retrylint:package-ignore nojitter,bare429 one client", verb: packageIgnore, rules: []string{"nojitter", "bare429"}},
	{text: "//retrylint:idempotent it overwrites", verb: idempotent},

	{text: "//retrylint:ignore", err: "names no rule"},
	{text: "//retrylint:ignore nojitter", err: "no reason"},
	{text: "//retrylint:ignore nojitter --", err: "no reason"},
	{text: "//retrylint:ignore nojitter //nolint:gosec", err: "no reason"},
	{text: "//retrylint:ignore NoJitter one client", err: `unknown rule "NoJitter"`},
	{text: "//retrylint:ignore retrydirective hush", err: "unknown rule"},
	{text: "//retrylint:ignore nojitter, bare429 one client", err: "stray comma"},
	{text: "//retrylint:ignore nojitter,nojitter one client", err: "twice"},
	{text: "//retrylint:file-ignore", err: "write //retrylint:file-ignore RULE"},
	{text: "//retrylint:package-ignore nojitter", err: "no reason"},
	{text: "// retrylint:file-ignore nojitter one client", err: "no effect"},
	{text: "//retrylint:idempotent", err: "no reason"},
	{text: "//retrylint:ignored nojitter one client", err: "unknown directive"},
	{text: "//retrylint:", err: "unknown directive"},
	{text: "// retrylint:ignore nojitter one client", err: "no effect"},
	{text: "/*retrylint:idempotent it overwrites*/", err: "no effect"},

	{text: "// retrylint: a linter", err: errNoDirective.Error()},
	{text: "// //retrylint:ignore nojitter commented out", err: errNoDirective.Error()},
	{text: "//\t//retrylint:ignore nojitter in an example", err: errNoDirective.Error()},
	{text: "//nolint:retrylint", err: errNoDirective.Error()},
}

func TestParse(t *testing.T) {
	for _, want := range comments {
		v, rules, err := parse(want.text)
		switch {
		case want.err != "":
			if err == nil || !strings.Contains(err.Error(), want.err) {
				t.Errorf("%q: got error %v, want %q", want.text, err, want.err)
			}
		case err != nil || v != want.verb || !slices.Equal(rules, want.rules):
			t.Errorf("%q: got %q, %q, %v", want.text, v, rules, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range comments {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, rules, err := parse(text)
		if err != nil {
			if len(rules) > 0 || strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("malformed, with rules %q and error %q", rules, err)
			}
			return
		}
		words := strings.Fields(text)
		if words[0] != "//retrylint:"+string(v) {
			t.Fatalf("took %q for %q", words[0], v)
		}
		reason := words[1:]
		if v == ignore {
			unknown := func(rule string) bool { return !slices.Contains(Rules, rule) }
			if strings.Join(rules, ",") != words[1] || slices.ContainsFunc(rules, unknown) {
				t.Fatalf("took %q for the rules %q", words[1], rules)
			}
			reason = words[2:]
		}
		if len(reason) == 0 {
			t.Fatal("accepted with no reason")
		}
	})
}
