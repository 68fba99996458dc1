package inventory_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var screenshot = flag.String("screenshot", "", "write the picture for the docs to this `file`")

const testdata = "../../testdata/inventory/"

func TestPage(t *testing.T) {
	html := sites(t, testdata+"shop", "-format=html", "./...")
	if !bytes.Equal(html, sites(t, testdata+"shop", "-format=html", "./...")) {
		t.Error("a second run prints another page")
	}
	p := open(t, html)
	if *screenshot != "" {
		p.setScheme("light")
		if err := os.WriteFile(*screenshot, get(p, chromedp.FullScreenshot(100)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const worstFirst = "Check Create Level Store.Open Lock"
	p.wantSites("at first", worstFirst)

	p.wantTexts(".destination th b", "shop.example.com", "database/sql")
	p.wantTexts(".setting", "MaxRetries = 3")
	// Level has jitter already, so there is nothing to compare it with.
	p.wantTexts("#site-3 figcaption b", "As written")

	p.sortBy("Site")
	p.wantSites("by name", "Check Create Level Lock Store.Open")
	p.sortBy("Site")
	p.wantSites("by name, reversed", "Store.Open Lock Level Create Check")
	p.sortBy("Max wait")
	p.wantSites("by longest wait", "Lock Store.Open Check Create Level")
	p.sortBy("Total")
	p.sortBy("Total")
	p.wantSites("by fewest attempts", "Create Level Check Store.Open Lock")
	p.sortBy("Total")
	p.wantSites("after a third click", worstFirst)

	p.click("#remote")
	p.wantSites("without local ones", "Check Create Level Store.Open")
	p.click("#faulty")
	p.wantSites("with findings", "Check Create")
	p.click("#site-1 .tree a")
	p.wantSites("after a link to a hidden site", worstFirst)
	p.wantTexts(".site:target .overview b", "Level")

	p.click("#collapse")
	p.click(`#destinations a[href="#site-4"]`)
	p.wantTexts(".site:target .details figcaption b", "As written", "With full jitter")

	p.click("#collapse")
	p.wantTexts(".details h2")
	p.click("#site-2 .overview button")
	p.wantTexts("figcaption b", "As written", "With full jitter")
	// Without jitter the clients return together three times; with it they spread out.
	bars := get(p, chromedp.Evaluate[[]int](`[...document.querySelectorAll("#site-2 svg path")]
		.filter((path) => path.getBoundingClientRect().height > 0)
		.map((path) => path.getAttribute("d").split("M").length - 1)`))
	if len(bars) != 2 || bars[0] != 3 || bars[1] < 20 {
		t.Errorf("the pictures have %v bars, want 3 and many", bars)
	}

	p.do(chromedp.SendKeys(chromedp.CSS("#filter"), "NOJITTER post"))
	p.wantSites("filtered", "Create")
	p.wantTexts("#shown", "1 of 5 shown")

	for scheme, dark := range map[string]bool{"light": false, "dark": true} {
		p.setScheme(scheme)
		red := get(p, chromedp.Evaluate[[]int](`["backgroundColor", "color"].map((c) => +getComputedStyle(document.body)[c].match(/\d+/)[0])`))
		if back, text := red[0], red[1]; (back < 50) != dark || (text > 200) != dark {
			t.Errorf("%s: the background has %d red and the text %d", scheme, back, text)
		}
	}
}

func TestSourceStaysText(t *testing.T) {
	p := open(t, sites(t, testdata+"odd", "-format=html", "-quota=1/s", "."))
	const comment = `// </span></pre></script><script>document.title = "ran"</script> &amp;`
	if source := p.texts("pre"); len(source) != 1 || !strings.Contains(source[0], comment) {
		t.Errorf("the source is shown as %q", source)
	}
	if operation := p.texts(".overview code"); len(operation) != 1 || !strings.Contains(operation[0], "<img/src=x>") {
		t.Errorf("the operation is shown as %q", operation)
	}
	if n := get(p, chromedp.Evaluate[int](`document.querySelectorAll("table script, img").length`)); n != 0 {
		t.Errorf("the source became %d elements", n)
	}
	p.wantTexts(`.overview [data-value="exceeds"]`, "exceeds")
}

// A page is open in a browser.
type page struct {
	*testing.T
	ctx context.Context
}

// open serves html on loopback. At the end the test fails if the page has asked
// for anything else, or the browser has complained of it.
func open(t *testing.T, html []byte) page {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("this test needs Chromium: %v", err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write(html) }))
	t.Cleanup(server.Close)

	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)

	var mu sync.Mutex
	var requests, complaints []string
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			requests = append(requests, e.Request.URL)
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Text)
		case *log.EventEntryAdded:
			complaints = append(complaints, e.Entry.Text)
		}
	}))
	t.Cleanup(cancel)
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		if !slices.Equal(requests, []string{server.URL + "/"}) || len(complaints) > 0 {
			t.Errorf("requests: %q; complaints: %q", requests, complaints)
		}
	})

	p := page{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(server.URL))
	return p
}

func get[T any](p page, action chromedp.Action[T]) T {
	p.Helper()
	result, err := chromedp.Run(p.ctx, action)
	if err != nil {
		p.Fatal(err)
	}
	return result
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	get(p, chromedp.Steps(steps...))
}

func (p page) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p page) sortBy(column string) {
	p.Helper()
	p.click(fmt.Sprintf("#sites thead th:nth-child(%d) button", 1+slices.Index(p.texts("#sites thead th"), column)))
}

func (p page) setScheme(scheme string) {
	p.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		p.Fatal(err)
	}
}

// texts returns the text of each visible element that matches.
func (p page) texts(selector string) []string {
	p.Helper()
	return get(p, chromedp.Evaluate[[]string](fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent)`, selector)))
}

func (p page) wantTexts(selector string, want ...string) {
	p.Helper()
	if got := p.texts(selector); !slices.Equal(got, want) {
		p.Errorf("%s: got %q, want %q", selector, got, want)
	}
}

func (p page) wantSites(when, want string) {
	p.Helper()
	if got := strings.Join(p.texts(".overview b"), " "); got != want {
		p.Errorf("%s: got %s, want %s", when, got, want)
	}
}
