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
	Destinations    []destinationView
	Sites           []siteView

	Style  template.CSS
	Script template.JS
	Policy string // lets the page use its own style and script, and nothing else
}

type destinationView struct {
	Name, Kind, Worst, Chain string
	Routes                   []routeView
}

type routeView struct {
	Function, Position, ID string
	Operation, Key         string
	Total                  numberView
}

type siteView struct {
	ID                       string
	Open, Local              bool
	Position, Function, Form string
	Operations, RetriesOn    string
	Attempts, Total, MaxWait numberView
	Setting                  string
	Waits                    []string
	RetryAfter, Key, Quota   string
	QuotaRank                int
	Rules                    []string
	NotJudged                string

	Policies []row
	Herd     *herdView
	NoWait   bool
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
	Charts        []chartView
}

type chartView struct {
	Title, Class string
	Peak         int
	Bars         string // an SVG path, in slots by requests
}

func (inv *inventory) writeHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{"breakable": breakable}).Parse(pageHTML)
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
	view.Destinations = each(inv.targets, func(t *target) destinationView { return t.view(ids) })
	for i, e := range inv.entries {
		site := inv.siteView(e, ids)
		site.Open = i < openSites
		view.Sites = append(view.Sites, site)
	}
	return page.Execute(w, view)
}

// breakable escapes a text, and lets a line break between the pieces of its words.
func breakable(text string) template.HTML {
	words := each(strings.Split(text, " "), func(word string) string {
		return strings.Join(each(pieces(word), template.HTMLEscapeString), "<wbr>")
	})
	return template.HTML(strings.Join(words, " "))
}

// digest names an inline text in a content security policy. A browser hashes
// it with its line ends made uniform, whatever the checkout has.
func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (t *target) view(ids map[*entry]string) destinationView {
	worst := t.worst()
	v := destinationView{Name: t.name, Kind: t.kind.String(), Worst: worst.sentence()}
	if t.kind == unnamed {
		v.Name, v.Kind = "Unknown", t.name
	}
	if len(worst.nested) > 0 {
		v.Chain = worst.from.chainText(&worst.behavior)
	}
	for _, r := range t.routes {
		total := numberViewOf(r.seenAttempts(), func(count) string { return r.totalText() })
		v.Routes = append(v.Routes, routeView{r.from.function, r.from.position.lineText(), ids[r.from], r.operation, r.key.String(), total})
	}
	return v
}

func (inv *inventory) siteView(e *entry, ids map[*entry]string) siteView {
	verdict := inv.verdict(e)
	v := siteView{
		ID:         ids[e],
		Local:      e.unjudged == "" && !e.remote(),
		Position:   e.position.lineText(),
		Function:   e.function,
		Form:       e.formText(),
		Operations: strings.Join(e.operations(), ", "),
		RetriesOn:  strings.Join(failuresText(e.failures()), ", "),
		Attempts:   numberViewOf(e.attempts(), countText),
		Setting:    e.limitsText(),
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
		v.NoWait = v.NoWait || p.waitsKnown() && p.gap(len(p.gaps)).total() == wait{}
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
	root := &treeView{Name: e.function, Attempts: withDetails(factorText(e.attempts()), e.limit.text(e.attempts()))}
	for _, p := range e.policies {
		node := root
		for _, n := range p.nested {
			i := slices.IndexFunc(node.Inner, func(t *treeView) bool { return t.Name == n.name && t.Position == n.where() })
			if i < 0 {
				i = len(node.Inner)
				attempts := withDetails(factorText(n.attempts), n.limit().text(n.attempts))
				node.Inner = append(node.Inner, &treeView{Name: n.name, Position: n.where(), ID: ids[n.listed], Attempts: attempts})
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
		Slots:   len(h.asWritten),
		Top:     slices.Max(h.asWritten),
		Charts:  []chartView{chartOf("As written", "written", h.asWritten)},
	}
	if h.fullJitter != nil {
		v.Charts = append(v.Charts, chartOf("With full jitter", "jittered", h.fullJitter))
	}
	for i := range ticks + 1 {
		v.Ticks = append(v.Ticks, evidence.Duration(h.slot*time.Duration(v.Slots*i/ticks)))
	}
	if h.cut {
		v.Caption += fmt.Sprintf(" (only the first %s)", v.Ticks[ticks])
	}
	return v
}

func chartOf(title, class string, counts []int) chartView {
	var bars strings.Builder
	for slot, n := range counts {
		if n > 0 {
			fmt.Fprintf(&bars, "M%d 0v-%dh.85V0z", slot, n)
		}
	}
	return chartView{title, class, slices.Max(counts), bars.String()}
}
