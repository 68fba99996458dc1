package lookalikes

import (
	"bytes"
	"container/list"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"time"

	"example.org/patience"
)

// These sites do the right thing by means that are easy to overlook.

// Kind: retry
func RestsOnAContext(ctx context.Context, addr string) (conn net.Conn, err error) {
	for range 5 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		patience.Rest(ctx, time.Second)
	}
	return conn, err
}

func reportSetback(err error) {
	log.Print(err)
	time.Sleep(time.Second)
}

func logSetback(err error) { reportSetback(err) }

// Kind: retry
func WaitsInALogger(addr string) (conn net.Conn, err error) {
	for range 5 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		logSetback(err)
	}
	return conn, err
}

var errStatus = errors.New("bad status")

// Kind: retry
func MarksItsErrors(url string) (body []byte, err error) {
	err = patience.Try(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if resp.StatusCode != http.StatusOK {
			return patience.Final(errStatus)
		}
		body, err = io.ReadAll(resp.Body)
		return err
	})
	return body, err
}

// Finds: permanentretry retryafter
func MarksNoError(url string) (body []byte, err error) {
	err = patience.Try(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if resp.StatusCode != http.StatusOK {
			return errStatus
		}
		body, err = io.ReadAll(resp.Body)
		return err
	})
	return body, err
}

type Gateway interface {
	Forward(ctx context.Context, port int) error
	Reserve(ctx context.Context, lease time.Duration) error
}

// Kind: other
func DrawsAPort(ctx context.Context, g Gateway) (err error) {
	for range 10 {
		if err = g.Forward(ctx, 1024+rand.IntN(60000)); err == nil {
			break
		}
	}
	return err
}

// Finds: immediateretry
func DrawsALease(ctx context.Context, g Gateway) (err error) {
	for range 10 {
		if err = g.Reserve(ctx, time.Hour+rand.N(time.Minute)); err == nil {
			break
		}
	}
	return err
}

func readInto(url string, into any) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	json.NewDecoder(resp.Body).Decode(&into)
	if resp.StatusCode != http.StatusOK {
		return errStatus
	}
	return nil
}

// Kind: retry
func ReadsTheRefusal(url string) (err error) {
	var answer struct{ Reason string }
	for range 5 {
		if err = readInto(url, &answer); err == nil || !strings.EqualFold(answer.Reason, "warming up") {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func placeOrder(url string) ([]byte, error) {
	resp, err := http.Post(url, "text/plain", strings.NewReader("one"))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode != http.StatusOK {
		return body, errStatus
	}
	return body, err
}

// With no answer there is no code, so only a refusal goes round.
//
// Kind: retry
func OrdersAfterOneCode(url string) error {
	const outOfStock = 7042
	for range 5 {
		body, err := placeOrder(url)
		if err == nil {
			return nil
		}
		var answer struct{ Code int }
		if json.Unmarshal(body, &answer) != nil || answer.Code != outOfStock {
			return err
		}
		time.Sleep(time.Second)
	}
	return errStatus
}

func SendsEachOnce(urls []string) error {
	return patience.Each(len(urls), func(i int) error {
		_, err := http.Post(urls[i], "text/plain", strings.NewReader("one"))
		return err
	})
}

// Kind: retry
func WaitsByAnInterface(ctx context.Context, b patience.Backoff, url string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode < 500 {
			break
		}
		if err := b.Do(ctx); err != nil {
			return nil, err
		}
	}
	return resp, err
}

// Kind: retry
func RepeatsOnlyGet(method, url string, body io.Reader) (resp *http.Response, err error) {
	for range 5 {
		req, _ := http.NewRequest(method, url, body)
		if resp, err = http.DefaultClient.Do(req); err == nil || method != http.MethodGet {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

type backlog struct{ lines *list.List }

func (b *backlog) PopSome(most int) (some []string) {
	for range min(most, b.lines.Len()) {
		some = append(some, b.lines.Remove(b.lines.Back()).(string))
	}
	return some
}

// Kind: other
func DropsFailedBatch(b *backlog, url string) {
	for {
		batch := b.PopSome(100)
		if len(batch) == 0 {
			time.Sleep(time.Second)
			continue
		}
		body, _ := json.Marshal(batch)
		if _, err := http.Post(url, "application/json", bytes.NewReader(body)); err != nil {
			log.Print(err)
		}
	}
}

type Encodable interface {
	MarshalText() ([]byte, error)
}

// Kind: retry
func Encodes(e Encodable) (text []byte, err error) {
	for range 5 {
		if text, err = e.MarshalText(); err == nil {
			break
		}
	}
	return text, err
}

// Kind: retry
func GivesUpByCancelling(parent context.Context, url string) (body []byte) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	for range 5 {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode == http.StatusOK {
			body, _ = io.ReadAll(resp.Body)
			return
		}
		if err == nil && resp.StatusCode < 500 {
			cancel()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	return nil
}

// Cancelling an attempt's own context ends nothing else.
//
// Finds: immediateretry
func CancelsEachAttempt(parent context.Context, g Gateway) {
	for parent.Err() == nil {
		ctx, cancel := context.WithCancel(parent)
		err := g.Forward(ctx, 80)
		cancel()
		if err == nil {
			return
		}
	}
}

type Multiplexer interface {
	AcceptStream(ctx context.Context) (io.Reader, error)
}

// Kind: other
func AcceptsStreams(ctx context.Context, s Multiplexer) {
	for ctx.Err() == nil {
		stream, err := s.AcceptStream(ctx)
		if err != nil {
			continue
		}
		go io.Copy(io.Discard, stream)
	}
}

type DirectoryClient interface {
	Find(name string) (string, *patience.Answer, error)
}

// The library is read from its source, and waits a minute after each 429.
//
// Finds: retryafter unboundedretry
func LetsALibraryDecide(d DirectoryClient) string {
	for {
		id, answer, err := d.Find("staff")
		if err == nil || patience.SitOut(answer) != nil {
			return id
		}
	}
}
