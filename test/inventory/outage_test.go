package inventory_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint/test/inventory/subject"
)

// The subjects by function, each with the statuses that its attempts and its
// longest wait must have, so that "unknown" cannot pass for agreement. The
// numbers are not written here: they come from running the code.
var subjects = []struct {
	function          string
	run               func(context.Context) error
	attempts, maxWait string
}{
	{"Immediate", plain(subject.Immediate), "known", "known"},
	{"SleepsAfterLast", plain(subject.SleepsAfterLast), "known", "known"},
	{"SleepsFirst", plain(subject.SleepsFirst), "known", "known"},
	{"AddedJitter", plain(subject.AddedJitter), "known", "known"},
	{"FullJitter", plain(subject.FullJitter), "known", "known"},
	{"Capped", plain(subject.Capped), "known", "known"},
	{"Many", plain(subject.Many), "known", "known"},
	{"Table", plain(subject.Table), "known", "known"},
	{"Goto", plain(subject.Goto), "known", "known"},
	{"Timer", subject.Timer, "known", "known"},
	{"ByStatus", plain(subject.ByStatus), "known", "known"},
	{"Advised", plain(subject.Advised), "known", "unknown"},
	{"Forever", plain(subject.Forever), "unbounded", "unbounded"},
	{"UntilCancelled", subject.UntilCancelled, "unknown", "unknown"},
	{"Deadline", plain(subject.Deadline), "unknown", "unknown"},
	{"Client.Configured", plain((&subject.Client{Tries: 6}).Configured), "unknown", "unknown"},
	{"Helper", plain(subject.Helper), "known", "known"},

	{"Avast4", plain(subject.Avast4), "known", "known"},
	{"Avast5", plain(subject.Avast5), "known", "known"},
	{"Cenkalti4", plain(subject.Cenkalti4), "known", "known"},
	{"Cenkalti4Defaults", plain(subject.Cenkalti4Defaults), "unknown", "unknown"},
	{"Cenkalti5", subject.Cenkalti5, "known", "known"},
	{"Sethvargo", subject.Sethvargo, "known", "known"},
	{"Failsafe", plain(subject.Failsafe), "known", "known"},
	{"Eapache", plain(subject.Eapache), "known", "known"},
	{"Kubernetes", plain(subject.Kubernetes), "known", "known"},
	{"Jpillora", plain(subject.Jpillora), "known", "known"},
	{"Retryablehttp", plain(subject.Retryablehttp), "known", "unknown"},
	{"Resty", plain(subject.Resty), "known", "known"},

	{"OverLoop", plain(subject.OverLoop), "known", "known"},
	{"OverLibrary", plain(subject.OverLibrary), "known", "known"},
	{"LibraryOverLoop", plain(subject.LibraryOverLoop), "known", "known"},
	{"ThreeDeep", plain(subject.ThreeDeep), "known", "known"},
}

func plain(run func() error) func(context.Context) error {
	return func(context.Context) error { return run() }
}

type listedSite struct {
	Function string
	totals
	Policies []listedPolicy
}

type totals struct {
	Attempts, TotalAttempts             *int
	MaxWaitSeconds                      *float64
	TotalAttemptsStatus, MaxWaitStatus  string
	AttemptsDependsOn, MaxWaitDependsOn string
	DeadlineSeconds                     float64
}

type listedPolicy struct {
	totals
	RetriesOn  []string
	Statuses   []int
	Waits      []listedWait
	LaterWaits string
	FinalWait  listedWait
}

type listedWait struct {
	MinSeconds, MaxSeconds *float64
	DependsOn              string
	Nested                 *listedWait
}

func TestListingAgreesWithOutage(t *testing.T) {
	var listing struct{ Sites []listedSite }
	if err := json.Unmarshal(sites(t, "subject", "-format=json", "."), &listing); err != nil {
		t.Fatal(err)
	}
	for _, s := range subjects {
		t.Run(s.function, func(t *testing.T) {
			listed := 0
			// A retrying client is listed where it is made and where it sends.
			for _, site := range listing.Sites {
				if site.Function != s.function {
					continue
				}
				listed++
				if site.TotalAttemptsStatus != s.attempts || site.MaxWaitStatus != s.maxWait {
					t.Errorf("attempts are %s and the longest wait is %s, want %s and %s",
						site.TotalAttemptsStatus, site.MaxWaitStatus, s.attempts, s.maxWait)
				}
				checkSite(t, site, s.run)
			}
			if listed == 0 {
				t.Error("not listed")
			}
		})
	}
}

const transportError = 0

func checkSite(t *testing.T, site listedSite, run func(context.Context) error) {
	most := 0
	for _, status := range []int{transportError, 400, 429, 500, 503} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			got := callDuringOutage(t, status, run)
			most = max(most, len(got.requests))
			if site.MaxWaitSeconds != nil && got.end > *site.MaxWaitSeconds+tolerance {
				t.Errorf("took %gs, listed as at most %gs", got.end, *site.MaxWaitSeconds)
			}
			i := slices.IndexFunc(site.Policies, func(p listedPolicy) bool { return p.covers(status) })
			if i >= 0 {
				checkAttempts(t, site.Policies[i], got)
				checkWaits(t, site.Policies[i], got)
			} else if len(got.requests) != 1 {
				t.Errorf("sent %d requests on a failure that is not listed", len(got.requests))
			}
		})
	}
	if site.TotalAttempts != nil && *site.TotalAttempts != most {
		t.Errorf("sent at most %d requests, listed as %d", most, *site.TotalAttempts)
	}
}

func (p listedPolicy) covers(status int) bool {
	if status == transportError {
		return slices.Contains(p.RetriesOn, "errors") || slices.Contains(p.RetriesOn, "some errors")
	}
	return slices.Contains(p.Statuses, status)
}

func checkAttempts(t *testing.T, p listedPolicy, got call) {
	sent := len(got.requests)
	switch {
	case p.TotalAttempts != nil:
		if sent != *p.TotalAttempts {
			t.Fatalf("sent %d requests, listed as %d", sent, *p.TotalAttempts)
		}
	case p.TotalAttemptsStatus == "unbounded", p.AttemptsDependsOn == "cancellation":
		if sent <= outageLength {
			t.Errorf("gave up after %d requests, listed as never doing so", sent)
		}
	case p.DeadlineSeconds > 0:
		// The clock is read once in a round, before or after the wait.
		_, round, _ := p.wait(sent).span()
		if got.end < p.DeadlineSeconds-round || got.end > p.DeadlineSeconds+round {
			t.Errorf("gave up after %gs, listed as %gs", got.end, p.DeadlineSeconds)
		}
	case p.AttemptsDependsOn == "":
		t.Error("the attempts are unknown, and no setting is named")
	}
}

// tolerance allows for floating point and for jitter's open upper end.
const tolerance = 1e-6

func checkWaits(t *testing.T, p listedPolicy, got call) {
	check := func(what string, w listedWait, took float64) (most float64) {
		least, most, known := w.span()
		switch {
		case !known && (w.DependsOn != "Retry-After" || took != advice):
			t.Errorf("%s took %gs, listed as depending on %q", what, took, w.DependsOn)
		case known && (took < least-tolerance || took > most+tolerance):
			t.Errorf("%s took %gs, listed as %gs to %gs", what, took, least, most)
		}
		return most
	}

	perAttempt := 1
	if p.TotalAttempts != nil {
		perAttempt = *p.TotalAttempts / *p.Attempts
	}
	attempts := len(got.requests) / perAttempt
	start := func(attempt int) float64 { return got.requests[attempt*perAttempt] }
	if attempts-1 > len(p.Waits) && p.LaterWaits != "same" {
		t.Fatalf("made %d attempts, but only %d waits are listed", attempts, len(p.Waits))
	}
	sum := 0.0
	for i := range attempts - 1 {
		sum += check(fmt.Sprint("wait ", i+1), p.wait(i), start(i+1)-start(i))
	}
	if p.Attempts != nil {
		sum += check("the wait after the last attempt", p.FinalWait, got.end-start(attempts-1))
	}
	if listed := p.MaxWaitSeconds; listed != nil && (*listed < sum-tolerance || *listed > sum+tolerance) {
		t.Errorf("the waits add up to %gs at most, listed as %gs", sum, *listed)
	}
}

func (p listedPolicy) wait(i int) listedWait { return p.Waits[min(i, len(p.Waits)-1)] }

// span returns the time that passes, with the waits of nested sites.
func (w listedWait) span() (least, most float64, known bool) {
	if w.MaxSeconds == nil {
		return 0, 0, false
	}
	known = true
	if w.Nested != nil {
		least, most, known = w.Nested.span()
	}
	return least + *w.MinSeconds, most + *w.MaxSeconds, known
}

// A call is what a subject did, in seconds from its start.
type call struct {
	requests []float64
	end      float64
}

const (
	outageLength = 1000 // requests, after which the server is back
	advice       = 11   // seconds, in Retry-After
)

func callDuringOutage(t *testing.T, status int, run func(context.Context) error) (c call) {
	defer func(real http.RoundTripper) { http.DefaultTransport = real }(http.DefaultTransport)
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		http.DefaultTransport = roundTripFunc(func(r *http.Request) (*http.Response, error) {
			c.requests = append(c.requests, time.Since(start).Seconds())
			resp := &http.Response{StatusCode: status, Header: http.Header{}, Body: http.NoBody, Request: r}
			switch {
			case len(c.requests) > outageLength:
				resp.StatusCode = http.StatusOK
			case status == transportError:
				return nil, errors.New("connection reset")
			case status == 429 || status == 503:
				resp.Header.Set("Retry-After", strconv.Itoa(advice))
			}
			return resp, nil
		})
		_ = run(t.Context()) // whether it gives up shows in the requests
		c.end = time.Since(start).Seconds()
	})
	return c
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
