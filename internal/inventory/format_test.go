package inventory

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/retrylint/retrylint/internal/inventory/quota"
	"github.com/retrylint/retrylint/internal/retry"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// sample has an entry of each kind that the formats tell apart.
func sample() *inventory {
	site := func(function string, line int, paths ...*retry.Path) *entry {
		return &entry{
			position: position{"api/get.go", line, 2}, endLine: line + 1, pkg: "example.com/api", function: function,
			policies: policiesOf(paths), retryAfter: retryAfterOf(paths),
		}
	}
	create := site("Client.Create", 20,
		advised(),
		counted(3, fixed(sec, 2*sec)...),
		with(counted(3, fixed(sec, 2*sec)...), func(p *retry.Path) { p.Failure.Status = 500 }),
	)
	for _, p := range create.policies {
		p.operations = []string{"POST /a/rather/long/path/that/needs/wrapping/<b>\x1b[2J"}
	}
	create.key = keyMissing
	create.limit = limit{"MaxRetries", -1}
	create.routes = []*route{{
		behavior: create.policies[0].behavior, to: destination{host, "<u>.example"},
		operation: create.policies[0].operations[0], isRequest: true, key: keyMissing,
	}}
	create.source = []string{"for { // </pre><script>"}
	create.findings = []finding{{"nojitter", "waits <i>", position{"api/get.go", 21, 3}}}
	tangle := site("tangle", 1)
	tangle.unjudged = "too many steps"

	return newInventory([]*entry{
		tangle,
		site("lock", 50, with(steady(fixed(50*ms)), func(p *retry.Path) { p.Op = retry.Operation{Name: "os Mkdir"} })),
		site("Open", 40, bySetting(steady(fixed(ms)))),
		site("get", 7, steady(fixed(sec))),
		site("Sync", 30, nestedPath(retry.Count{})),
		create,
	}, &quota.Quota{Rate: quota.Rate{Requests: 1000, Per: time.Hour}, Clients: 1, Burst: 3})
}

func render(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func table(t *testing.T, inv *inventory, width int) string {
	return render(t, func(w io.Writer) error { return inv.writeTable(w, width) })
}

func TestGolden(t *testing.T) {
	for file, got := range map[string]string{
		"testdata/sample.txt":  table(t, sample(), 80),
		"testdata/sample.json": render(t, sample().writeJSON),
	} {
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(file); err != nil || got != string(want) {
			t.Errorf("%s differs (%v); got:\n%s", file, err, got)
		}
	}
}

func TestTableFits(t *testing.T) {
	for width := 64; width <= 160; width++ {
		body := strings.TrimSuffix(table(t, sample(), width), sample().summary()+"\n")
		for line := range strings.SplitSeq(body, "\n") {
			if utf8.RuneCountInString(line) > width || strings.Contains(line, "\x1b") {
				t.Fatalf("at width %d: %q", width, line)
			}
		}
	}
	if got := table(t, sample(), 1); !strings.Contains(got, "api/get.go:20") {
		t.Errorf("a narrow terminal breaks positions:\n%s", got)
	}
}

func TestWordsStayWhole(t *testing.T) {
	for width := 1; width <= 100; width++ {
		got := table(t, sample(), width)
		for _, word := range []string{"rather/", "wrapping/", "api/", "get.go:20", "unbounded"} {
			if want := strings.Count(table(t, sample(), 1000), word); strings.Count(got, word) != want {
				t.Fatalf("at width %d, %s is broken:\n%s", width, word, got)
			}
		}
	}
	const want = "POST /v1/<wbr>pay-outs a/<wbr>b.go:3 b.go:3 Chat.<wbr>New"
	if got := breakable("POST /v1/pay-outs a/b.go:3 b.go:3 Chat.New"); got != want {
		t.Errorf("the page has %q, want %q", got, want)
	}
}

func TestPageKeepsTextAsText(t *testing.T) {
	page := render(t, sample().writeHTML)
	for _, escaped := range []string{"&lt;/pre&gt;&lt;script&gt;", "&lt;u&gt;", "wrapping/<wbr>&lt;b&gt;", "waits &lt;i&gt;"} {
		if !strings.Contains(page, escaped) {
			t.Errorf("the page lacks %s", escaped)
		}
	}
	if n := strings.Count(page, "<script"); n != 1 {
		t.Errorf("the page has %d scripts", n)
	}
	if page != render(t, sample().writeHTML) {
		t.Error("a second page differs")
	}
}

func TestNoSites(t *testing.T) {
	inv := newInventory(nil, nil)
	if got := table(t, inv, 80); got != "no retry sites\n" {
		t.Errorf("table: %q", got)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(render(t, inv.writeJSON))); err != nil || compact.String() != `{"version":1,"sites":[],"destinations":[]}` {
		t.Errorf("JSON: %s, %v", &compact, err)
	}
	if got := render(t, inv.writeHTML); !strings.Contains(got, "no retry sites") {
		t.Errorf("page: %s", got)
	}
}
