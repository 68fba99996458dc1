package inventory

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/output"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// openSites is how many of the worst sites show their details at first.
const openSites = 3

type pageView struct {
	Summary         string
	Quota, SafeRate string
	Sites           []siteView

	Style  template.CSS
	Script template.JS
	Policy string // lets the page use its own style and script, and nothing else
}

type siteView struct {
	ID                       string
	Open, Local              bool
	Position, Function, Form string
	Operations, RetriesOn    string
	Attempts, Total, MaxWait numberView
	Waits                    []string
	RetryAfter, Key, Quota   string
	QuotaRank                int
	Rules                    []string
	NotJudged                string

	Policies []row
	Herd     *herdView
	Product  string
	Tree     *treeView
	Findings []findingView
	Source   []lineView
}

// A numberView sorts by Key, in which whatever is not a number is beyond them all.
type numberView struct {
	Text, Status string
	Key          float64
}

type findingView struct{ Rule, Position, Message string }

type lineView struct {
	Number  int
	Text    string
	Finding bool
}

type treeView struct {
	Name, Position, ID, Attempts string
	Inner                        []*treeView
}

type herdView struct {
	Caption, Slot string
	Top, Slots    int
	Ticks         []string
	Charts        [2]chartView
}

type chartView struct {
	Title, Class string
	Peak         int
	Bars         string // an SVG path, in slots by requests
}

func (inv *inventory) writeHTML(w io.Writer) error {
	page, err := template.New("page").Parse(pageHTML)
	if err != nil {
		return err
	}
	view := pageView{
		Summary: inv.summary(),
		Style:   template.CSS(pageCSS),
		Script:  template.JS(pageJS),
		Policy:  fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s", digest(pageCSS), digest(pageJS)),
	}
	if inv.quota != nil {
		view.Quota, view.SafeRate = quotaText(*inv.quota)
	}
	ids := make(map[*entry]string)
	for i, e := range inv.entries {
		ids[e] = fmt.Sprint("site-", i+1)
	}
	for i, e := range inv.entries {
		site := inv.siteView(e, ids)
		site.Open = i < openSites
		view.Sites = append(view.Sites, site)
	}
	return page.Execute(w, view)
}

// digest names an inline text in a content security policy. A browser hashes
// it with its line ends made uniform, whatever the checkout has.
func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (inv *inventory) siteView(e *entry, ids map[*entry]string) siteView {
	verdict := inv.verdict(e)
	v := siteView{
		ID:         ids[e],
		Local:      e.unjudged == "" && !e.remote(),
		Position:   fmt.Sprintf("%s:%d", e.position.file, e.position.line),
		Function:   e.function,
		Form:       e.formText(),
		Operations: strings.Join(e.operations(), ", "),
		RetriesOn:  strings.Join(failuresText(e.failures()), ", "),
		Attempts:   numberViewOf(e.attempts(), countText),
		Total:      numberViewOf(e.totalAttempts(), countText),
		MaxWait:    numberViewOf(e.maxWait(), durationText),
		RetryAfter: e.retryAfter.String(),
		Key:        e.key.String(),
		Quota:      verdict.String(),
		QuotaRank:  int(verdict),
		Rules:      e.rules(),
		NotJudged:  e.unjudged,
		Findings: each(e.findings, func(f finding) findingView {
			return findingView{f.rule, fmt.Sprint("line ", f.position.line), f.message}
		}),
	}
	for _, p := range e.policies {
		v.Waits = appendNew(v.Waits, p.waitsText())
		if v.Herd == nil {
			v.Herd = herdViewOf(p)
		}
	}
	if len(e.policies) > 1 {
		v.Policies = e.rows()
	}
	if p := e.deepest(); p != nil {
		v.Product = p.productText()
		v.Tree = treeOf(e, ids)
	}
	for i, text := range e.source {
		number := e.position.line + i
		marked := slices.ContainsFunc(e.findings, func(f finding) bool { return f.position.line == number })
		v.Source = append(v.Source, lineView{number, text, marked})
	}
	return v
}

func numberViewOf[T quantity](a amount[T], text func(amount[T]) string) numberView {
	key := float64(a.value)
	if a.certainty != exact {
		key = math.MaxInt64 * float64(1+a.certainty)
	}
	return numberView{text(a), a.status(), key}
}

// treeOf merges the chains of nested sites of all of an entry's policies.
func treeOf(e *entry, ids map[*entry]string) *treeView {
	root := &treeView{Name: e.function, Attempts: countText(e.attempts())}
	for _, p := range e.policies {
		node := root
		for _, n := range p.nested {
			i := slices.IndexFunc(node.Inner, func(t *treeView) bool { return t.Name == n.name && t.Position == n.where() })
			if i < 0 {
				i = len(node.Inner)
				node.Inner = append(node.Inner, &treeView{Name: n.name, Position: n.where(), ID: ids[n.listed], Attempts: countText(n.attempts)})
			}
			node = node.Inner[i]
		}
	}
	return root
}

func herdViewOf(p *policy) *herdView {
	h := herdOf(&p.behavior)
	if h == nil {
		return nil
	}
	v := &herdView{
		Caption: fmt.Sprintf("Retries when %d clients fail together on %s", herdSize, p.failuresText()),
		Slot:    evidence.Duration(h.slot),
		Slots:   slots,
		Charts:  [2]chartView{chartOf("As written", "written", h.asWritten), chartOf("With full jitter", "jittered", h.fullJitter)},
	}
	if h.cut {
		v.Caption += fmt.Sprintf(" (the first %s)", output.Count(h.attempts, "attempt"))
	}
	v.Top = max(v.Charts[0].Peak, v.Charts[1].Peak)
	const ticks = 3
	for i := range ticks + 1 {
		v.Ticks = append(v.Ticks, evidence.Duration(h.slot*time.Duration(slots*i/ticks)))
	}
	return v
}

func chartOf(title, class string, counts [slots]int) chartView {
	var bars strings.Builder
	for slot, n := range counts {
		if n > 0 {
			fmt.Fprintf(&bars, "M%d 0v-%dh.85V0z", slot, n)
		}
	}
	return chartView{title, class, slices.Max(counts[:]), bars.String()}
}
