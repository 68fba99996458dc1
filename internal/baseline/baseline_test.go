package baseline

import (
	"bytes"
	"go/token"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/finding"
)

// at returns a finding that stands at the start of a line of code.
func at(pkg, function, rule, code string) finding.Finding {
	span := finding.Span{Source: []byte("\n\t" + code + "\r\n"), Start: token.Position{Offset: 2, Line: 2}}
	return finding.Finding{Span: span, Package: pkg, Func: function, Rule: rule, Message: code}
}

// Users keep baselines for years: testdata/version1.json must never change.
func TestVersion1(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	findings := []finding.Finding{
		at("example.com/shop/api", "créer", "nonidempotent", `resp, err := http.Post(url, "text/plain", &body)`),
		at("example.com/shop/api", "Client.Do", "nojitter", "time.Sleep(time.Second << attempt)"),
		at("example.com/shop", "", "retrydirective", "//retrylint:ignore nojitter"),
		at("example.com/shop/api", "Client.Do", "nojitter", "time.Sleep(time.Second  <<  attempt)"),
	}
	if got := Format(findings); !bytes.Equal(got, stored) {
		t.Errorf("Format gives\n%s", got)
	}
	onWindows := finding.BOM + strings.ReplaceAll(string(stored), "\n", "\r\n")
	for _, data := range []string{string(stored), onWindows} {
		b, err := Parse([]byte(data))
		if err != nil {
			t.Fatal(err)
		}
		if fresh := b.Filter(findings); len(fresh) > 0 {
			t.Errorf("%d findings are taken for new", len(fresh))
		}
	}
}

func TestFilter(t *testing.T) {
	old := at("p", "F", "nojitter", "old")
	b, err := Parse(Format([]finding.Finding{old}))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name     string
		findings []finding.Finding
		fresh    []string
	}{
		{"mended", nil, nil},
		{"edited line", []finding.Finding{at("p", "F", "nojitter", "edited")}, nil},
		{"second fault above", []finding.Finding{at("p", "F", "nojitter", "new"), old}, []string{"new"}},
		{"second fault below", []finding.Finding{old, at("p", "F", "nojitter", "new")}, []string{"new"}},
		{"copied line", []finding.Finding{old, old}, []string{"old"}},
		{"other rule", []finding.Finding{at("p", "F", "retryafter", "old")}, []string{"old"}},
		{"other function", []finding.Finding{at("p", "G", "nojitter", "old")}, []string{"old"}},
		{"other package", []finding.Finding{at("q", "F", "nojitter", "old")}, []string{"old"}},
	} {
		var fresh []string
		for _, f := range b.Filter(test.findings) {
			fresh = append(fresh, f.Message)
		}
		if !slices.Equal(fresh, test.fresh) {
			t.Errorf("%s: new findings are %q, want %q", test.name, fresh, test.fresh)
		}
	}
}

// Whatever the lines say and however they are ordered, only the surplus of a kind is new.
func TestFilterCountsTheSurplus(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func() (findings []finding.Finding, count map[string]int) {
		count = make(map[string]int)
		for range rng.IntN(12) {
			f := at("p", string(rune('F'+rng.IntN(3))), "nojitter", string(rune('a'+rng.IntN(3))))
			findings = append(findings, f)
			count[f.Func]++
		}
		return findings, count
	}
	for range 500 {
		before, had := draw()
		after, has := draw()
		b, err := Parse(Format(before))
		if err != nil {
			t.Fatal(err)
		}
		want := 0
		for function, n := range has {
			want += max(n-had[function], 0)
		}
		if got := len(b.Filter(after)); got != want {
			t.Fatalf("from %v to %v: %d new findings, want %d", had, has, got, want)
		}
	}
}

var damaged = map[string]string{
	"":                                   "line 1: unexpected end of JSON input",
	"{\n\"version\": 1,\n<<<<<<< HEAD\n": "line 3: invalid character '<'",
	`{"version": 1, "findings": [`:       "unexpected end of JSON input",
	`{"version": 1, "findings": []} {}`:  "after top-level value",
	`[]`:                                 "unexpected array",
	`null`:                               `no "version"`,
	`{}`:                                 `no "version"`,
	`{"version": "1"}`:                   "unexpected string",
	`{"version": 2, "other": true}`:      "of version 2, and this retrylint reads version 1",
	`{"version": 1}`:                     `no "findings"`,
	`{"version": 1, "findings": [null]}`: "finding 1 lacks",
	`{"version": 1, "findings": [{"package": "p"}]}`:               "finding 1 lacks",
	`{"version": 1, "findings": [{"package": "p", "rules": "r"}]}`: `unknown field "rules"`,
}

func TestParseRejectsDamage(t *testing.T) {
	for data, want := range damaged {
		if _, err := Parse([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", data, err, want)
		}
	}
}

// FuzzParse checks that a file which parses can be written again with no loss,
// and that no cut-off copy of that parses.
func FuzzParse(f *testing.F) {
	for data := range damaged {
		f.Add([]byte(data), uint(0))
	}
	f.Add(Format(nil), uint(20))
	f.Add(Format([]finding.Finding{at("p", "T.F", "nojitter", `a << "b"`), at("p", "", "bare429", "é")}), uint(90))
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		b, err := Parse(data)
		if err != nil {
			return
		}
		written := format(b.entries())
		again, err := Parse(written)
		if err != nil || !bytes.Equal(format(again.entries()), written) {
			t.Fatalf("%q does not survive a round trip: %v", written, err)
		}
		if short := written[:cut%uint(len(written)-1)]; parses(short) {
			t.Fatalf("%q parses", short)
		}
	})
}

func parses(data []byte) bool {
	_, err := Parse(data)
	return err == nil
}

func (b *Baseline) entries() (entries []entry) {
	for k, lines := range b.code {
		for _, code := range lines {
			entries = append(entries, entry{k, code})
		}
	}
	return entries
}
