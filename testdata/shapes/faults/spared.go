package faults

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// These sites have their faults where the analysis saves itself work.

type limits struct{ attempts int }

var defaultLimits = &limits{attempts: 5}

// Its count is in a package's struct, and it takes a lock.
// Finds: immediateretry
func countsByDefaults(mu *sync.Mutex, addr string) (err error) {
	for range defaultLimits.attempts {
		mu.Lock()
		_, err = net.Dial("tcp", addr)
		mu.Unlock()
		if err == nil {
			break
		}
	}
	return err
}

type setback struct{ cause error }

func untilNoSetback(op func() *setback) error {
	for range 5 {
		if op() == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errSpent
}

// The helper is no site by itself, since its callback returns no error.
// Finds: nonidempotent
func ordersDespiteSetbacks(url string, order []byte) error {
	return untilNoSetback(func() *setback {
		if _, err := http.Post(url+"/orders", "text/plain", bytes.NewReader(order)); err != nil {
			return &setback{err}
		}
		return nil
	})
}

// Kind: retry
func whileAsked(op func() (again bool, err error)) (err error) {
	for range 5 {
		var again bool
		if again, err = op(); !again {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

var errSignedOut = errors.New("signed out")

func judge(url string, err error) (bool, error) {
	if errors.Is(err, errSignedOut) {
		_, err = http.Get(url + "/session")
	}
	return err != nil, err
}

// The verdict comes from a helper that may reach the server itself.
// Finds: nonidempotent
func ordersByVerdict(url string, order []byte) error {
	return whileAsked(func() (bool, error) {
		_, err := http.Post(url+"/orders", "text/plain", bytes.NewReader(order))
		return judge(url, err)
	})
}

func isTimeout(err error) bool {
	var late net.Error
	return errors.As(err, &late) && late.Timeout()
}

// Kind: retry
func dialPatiently(addr string) (err error) {
	for range 4 {
		if _, err = net.Dial("tcp", addr); !isTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// The test that sends the inner site round does the same for the outer one.
// Finds: nestedretry
func dialsVeryPatiently(addr string) (err error) {
	for range 4 {
		if err = dialPatiently(addr); !isTimeout(err) {
			break
		}
		time.Sleep(2 * time.Second)
	}
	return err
}

type (
	coded interface {
		error
		StatusCode() int
	}
	shopClient interface{ Stock(context.Context) error }
)

var passingCodes = []int{500, 502, 429}

// One code of the list is singled out afterwards.
// Finds: immediateretry retryafter
func hurriesOneListedCode(ctx context.Context, shop shopClient) (err error) {
	for range 5 {
		var refusal coded
		if err = shop.Stock(ctx); !errors.As(err, &refusal) || !slices.Contains(passingCodes, refusal.StatusCode()) {
			break
		}
		if refusal.StatusCode() != 502 {
			time.Sleep(time.Second)
		}
	}
	return err
}

func alsoPosted(format string, args ...any) string {
	line := fmt.Sprintf(format, args...)
	http.Get("https://log.example.org/?line=" + line)
	return line
}

// Its logger reaches a server too.
// Finds: unboundedretry
func logsRemotely(addr string) net.Conn {
	for {
		log.Print(alsoPosted("dialing %s", addr))
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn
		}
		time.Sleep(time.Second)
	}
}

func isWorthAnother(resp *http.Response, err error) bool { return err != nil || resp.StatusCode >= 400 }

// Each status fares as an error does, and is still judged for itself.
// Finds: permanentretry
func treatsAllAlike(url string, attempts int) (resp *http.Response, err error) {
	for range attempts {
		if resp, err = http.Get(url); !isWorthAnother(resp, err) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// A status leaves a response behind, by which the next round skips its wait.
// Finds: immediateretry
func waitsOnlyAfterErrors(url string, attempts int) (resp *http.Response, err error) {
	for range attempts {
		if err != nil {
			time.Sleep(time.Second)
		}
		if resp, err = http.Get(url); !isServersFault(resp, err) {
			break
		}
	}
	return resp, err
}

func isServersFault(resp *http.Response, err error) bool { return err != nil || resp.StatusCode == 500 }

type errand struct {
	method, url string
	body        []byte
}

// Its only caller hands it a POST, inside a struct.
// Finds: nonidempotent
func runErrand(e *errand) (err error) {
	for range 5 {
		req, _ := http.NewRequest(e.method, e.url, bytes.NewReader(e.body))
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func ordersByErrand(url string, order []byte) error {
	return runErrand(&errand{method: http.MethodPost, url: url + "/orders", body: order})
}
