package running

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func advising(text string) *server { return &server{advice: func() string { return text }} }

// stopAfter returns a channel that is closed after a while.
func stopAfter(d time.Duration) chan bool {
	stop := make(chan bool)
	time.AfterFunc(d, func() { close(stop) })
	return stop
}

func cancelled() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func TestEachOrderKeepsItsKey(t *testing.T) {
	s := advising("")
	OrderEach(s.client(), []string{url, url})
	if s.keys[0] == s.keys[1] {
		t.Errorf("two orders have the keys %q", s.keys)
	}
}

func TestFallbacksStay(t *testing.T) {
	const past = "Mon, 02 Jan 1995 15:04:05 GMT"
	synctest.Test(t, func(t *testing.T) {
		for i, test := range []struct {
			call   func(*http.Client, string) (*http.Response, error)
			advice string
			want   time.Duration
		}{
			{FallbackText, "", 5 * time.Second},
			{Milliseconds, "", time.Second},
			{Milliseconds, past, time.Second},
			{Unparsed, "", time.Second},
			{Unparsed, past, time.Second},
			{RandomShare, past, 0},
		} {
			s := advising(test.advice)
			test.call(s.client(), url)
			if wait := s.times[1].Sub(s.times[0]); wait != test.want {
				t.Errorf("case %d waited %v, want %v", i, wait, test.want)
			}
		}
	})
}

func TestWaitsStayShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		Strides(new(server).client(), url)
		if took := time.Since(start); took < 0 || took > time.Hour {
			t.Errorf("took %v", took)
		}
	})
}

func TestCancellationSkipsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := new(server).client()
		done := make(chan bool)
		Closes(cancelled(), c, url, done)
		<-done

		var mu sync.Mutex
		if Unlocks(cancelled(), c, url, &mu); !mu.TryLock() {
			t.Error("the lock is still held")
		}
		TellsDeferred(cancelled(), c, url, func(failed bool) {
			if !failed {
				t.Error("the failure was reported as a success")
			}
		})
		var s server
		if SaysGoodbye(cancelled(), s.client(), url); len(s.times) != 4 {
			t.Errorf("made %d attempts", len(s.times))
		}
	})
}

func TestPaceStays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := advising("")
		if Renews(s.client(), url, stopAfter(time.Minute-1)); len(s.times) != 60 {
			t.Errorf("renewed %d times in a minute", len(s.times))
		}
	})
}

func TestDeadlineHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		deadline := time.Now().Add(time.Second)
		if ByDeadline(new(server).client(), url, deadline); time.Now().After(deadline) {
			t.Errorf("ended %v late", time.Since(deadline))
		}
	})
}

func TestNeverStaysNever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s server
		if Parks(s.client(), url, true, stopAfter(time.Hour)); len(s.times) != 1 {
			t.Errorf("made %d attempts", len(s.times))
		}
	})
}

func TestOrderOfEvaluationStays(t *testing.T) {
	w := httptest.NewRecorder()
	if Counts(w, new(int)); w.Code != http.StatusTooManyRequests {
		t.Errorf("got status %d", w.Code)
	}
}
