package retryingwell

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/ruletest"
)

func TestPageShowsThisCode(t *testing.T) {
	page, err := os.ReadFile("../../docs/retrying-well.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"client.go", "server.go"} {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		_, code, _ := strings.Cut(string(source), "\nimport")
		if !strings.Contains(string(page), "```go\nimport"+code+"```\n") {
			t.Errorf("the page does not show %s as it is, from its imports on", file)
		}
	}
}

func TestCleanUnderStrict(t *testing.T) {
	for _, diagnostics := range ruletest.Lint(t, ".", retrylint.Analyzers(retrylint.Settings{Strict: true})) {
		for _, d := range diagnostics {
			t.Errorf("%s: %s", d.Analyzer.Name, d.Message)
		}
	}
}

// A wire takes requests to a handler in memory, and records them.
type wire struct {
	handler      http.Handler
	keys, bodies []string
	statuses     []int
}

func (w *wire) RoundTrip(req *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	answer := httptest.NewRecorder()
	w.handler.ServeHTTP(answer, req)
	w.keys = append(w.keys, req.Header.Get("Idempotency-Key"))
	w.bodies = append(w.bodies, string(body))
	w.statuses = append(w.statuses, answer.Code)
	return answer.Result(), nil
}

func (w *wire) post(ctx context.Context) error {
	resp, err := Post(ctx, &http.Client{Transport: w}, "http://shop.example/orders", []byte("{}"))
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func always(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func TestClientObeysServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &wire{handler: Limit(always(201, ""), 9500*time.Millisecond, 2)}
		start := time.Now()
		for range 3 {
			if err := w.post(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if want := []int{201, 201, 429, 201}; !slices.Equal(w.statuses, want) {
			t.Fatalf("statuses are %v, want %v", w.statuses, want)
		}
		if took := time.Since(start); took < 10*time.Second || took >= 10*time.Second+firstWait {
			t.Errorf("took %v, want the advised 10s and some jitter", took)
		}
		if w.keys[2] != w.keys[3] || w.keys[1] == w.keys[2] {
			t.Errorf("keys are %q, want one for each call of Post", w.keys)
		}
		if w.bodies[3] != "{}" {
			t.Errorf("the retry sent %q", w.bodies[3])
		}
	})
}

func TestClientGivesUp(t *testing.T) {
	const backoff = 15 * firstWait // the most that four waits come to
	for name, test := range map[string]struct {
		server      http.Handler
		attempts    int
		fails       bool
		least, most time.Duration
	}{
		"outage":       {always(503, ""), 5, true, 1, backoff},
		"bad request":  {always(400, ""), 1, false, 0, 0},
		"long ban":     {always(429, "3600"), 1, true, 0, 0},
		"advised date": {always(429, "Sat, 01 Jan 2000 00:00:30 GMT"), 5, true, 30 * time.Second, 30*time.Second + backoff},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, start := &wire{handler: test.server}, time.Now()
				err := w.post(t.Context())
				if took := time.Since(start); len(w.statuses) != test.attempts || (err != nil) != test.fails || took < test.least || took > test.most {
					t.Errorf("%d attempts in %v, error %v; want %+v", len(w.statuses), took, err, test)
				}
			})
		})
	}
}

func TestClientEndsWithContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		w, start := &wire{handler: always(429, "30")}, time.Now()
		if err := w.post(ctx); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second {
			t.Errorf("got %v after %v, want the deadline after 1s", err, time.Since(start))
		}
	})
}
