package baseline

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/finding"
)

func baselineOf(modules []string, entries ...entry) *Baseline {
	b := &Baseline{modules: modules}
	for _, e := range entries {
		b.add(e)
	}
	return b
}

// Users keep baselines for years: the files in testdata must never change.
func TestStoredFiles(t *testing.T) {
	const api = "example.com/shop/api"
	sleep := entry{Package: api, Func: "Client.Do", Rule: "nojitter", Code: "time.Sleep(time.Second << attempt)", Group: true}
	for name, want := range map[string]*Baseline{
		"version1.json": baselineOf(nil, sleep, sleep,
			entry{Package: api, Func: "créer", Rule: "nonidempotent", Code: `resp, err := http.Post(url, "text/plain", &body)`, Group: true},
			entry{Package: "example.com/shop", Rule: "retrydirective", Code: "//retrylint:ignore nojitter", Group: true},
		),
		"version2.json": baselineOf([]string{"example.com/shop"}, sleep,
			entry{Package: api, Func: "Order", Rule: "nonidempotent", Code: `return send("POST", &body)`, Caller: true},
			entry{Package: api, Func: "Watch", Rule: "unboundedretry", Code: "for {", Strict: true},
			entry{Package: api, Func: "send", Rule: "nonidempotent", Code: "for range 3 {"},
		),
	} {
		stored, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		onWindows := finding.BOM + strings.ReplaceAll(string(stored), "\n", "\r\n")
		for _, data := range []string{string(stored), onWindows} {
			b, err := Parse([]byte(data))
			if err != nil {
				t.Fatal(err)
			}
			if !maps.EqualFunc(b.entries, want.entries, slices.Equal) || !slices.Equal(b.modules, want.modules) {
				t.Errorf("%s is read as\n%s", name, b.Format())
			}
		}
		if got := want.Format(); name == fmt.Sprintf("version%d.json", version) && !bytes.Equal(got, stored) {
			t.Errorf("Format gives\n%s", got)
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
	`{"version": 3, "other": true}`:      "of version 3, and this retrylint reads up to version 2",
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
	f.Add(new(Baseline).Format(), uint(20))
	f.Add(baselineOf([]string{"p"}, entry{Package: "p", Func: "T.F", Rule: "nojitter", Code: `a << "é"`, Strict: true}).Format(), uint(90))
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		b, err := Parse(data)
		if err != nil {
			return
		}
		written := b.Format()
		again, err := Parse(written)
		if err != nil || !bytes.Equal(again.Format(), written) {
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
