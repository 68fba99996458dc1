package inventory

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

func run(args string) (stdout, stderr string, exit int) {
	var out, errs strings.Builder
	exit = Main(strings.Fields(args), &out, &errs)
	return out.String(), errs.String(), exit
}

func TestUsageErrors(t *testing.T) {
	for args, want := range map[string]string{
		"":                         "name the packages",
		"-format=xml .":            `unknown format "xml"`,
		". -format=xml":            `unknown format "xml"`,
		"-quota 10/day .":          `unknown unit "day"`,
		"-quota 120 .":             "a number of requests and a unit",
		"-quota 1/s -clients 0 .":  "-clients: want a whole number",
		"-quota 1/s -burst many .": "-burst: want a whole number",
		"-clients 5 .":             "need -quota",
		"-max-attempts -1 .":       "max-attempts",
	} {
		if stdout, stderr, exit := run(args); exit != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("sites %s: exit %d, output %q, error %q; want an error with %q", args, exit, stdout, stderr, want)
		}
	}
	if stdout, _, exit := run("-h"); exit != 0 || !strings.Contains(stdout, "-quota rate") {
		t.Errorf("sites -h: exit %d, output %q", exit, stdout)
	}
}

func TestDocumentedExample(t *testing.T) {
	doc, err := os.ReadFile("../../docs/sites.md")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("../../testdata/inventory/shop")
	examples := strings.Split(string(doc), "```console\n$ retrylint sites ")[1:]
	if len(examples) == 0 {
		t.Fatal("no example")
	}
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "```")
		args, want, _ := strings.Cut(example, "\n")
		if got, stderr, exit := run(args); got != want || exit != 0 {
			t.Errorf("sites %s: exit %d\n%s%s\nwant:\n%s", args, exit, stderr, got, want)
		}
	}
}

func TestWhatIsListed(t *testing.T) {
	t.Chdir("../../testdata/inventory/odd")
	for _, test := range []struct {
		args, functions, stderr string
	}{
		{".", "Markup", ""},
		{"-tags extra -test -generated .", "Generated InTest Markup Tagged", ""},
		{"./...", "Markup", "broken/broken.go:5:13: cannot use"},
		{"errors", "", "only in the main module"},
	} {
		stdout, stderr, exit := run("-format=json " + test.args)
		if (exit == exitError) != (test.stderr != "") || !strings.Contains(stderr, test.stderr) {
			t.Errorf("sites %s: exit %d, error %q; want %q", test.args, exit, stderr, test.stderr)
		}
		var listing struct {
			Sites []struct {
				Function string
				Findings []jsonFinding
			}
		}
		if err := json.Unmarshal([]byte(stdout), &listing); err != nil {
			t.Fatal(err)
		}
		var functions []string
		for _, site := range listing.Sites {
			functions = append(functions, site.Function)
			if !slices.ContainsFunc(site.Findings, func(f jsonFinding) bool { return f.Rule == "immediateretry" }) {
				t.Errorf("sites %s: the findings of %s are %v", test.args, site.Function, site.Findings)
			}
		}
		slices.Sort(functions)
		if got := strings.Join(functions, " "); got != test.functions {
			t.Errorf("sites %s lists %q, want %q", test.args, got, test.functions)
		}
	}
}
