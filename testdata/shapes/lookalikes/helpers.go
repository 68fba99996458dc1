package lookalikes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/manifoldco/promptui"
)

func typed(label string) (string, error) {
	prompt := promptui.Prompt{Label: label}
	answer, err := prompt.Run()
	if err != nil {
		return "", err
	}
	return answer, nil
}

func codeOnDisplay() (string, error) {
	fmt.Println("The code is on the display.")
	return typed("Code")
}

// Kind: other
func AsksAgain(addr string, tries int) error {
	code, err := codeOnDisplay()
	if err != nil {
		return err
	}
	if _, err = http.PostForm(addr+"/readers", url.Values{"code": {code}}); err != nil && tries < 3 {
		return AsksAgain(addr, tries+1)
	}
	return err
}

type Peer struct{ Addr string }

type Peers struct{ byAddr map[string]*Peer }

func (p *Peers) best() *Peer {
	for _, peer := range p.byAddr {
		return peer
	}
	return nil
}

func (p *Peers) remove(peer *Peer) {
	log.Print("giving up on ", peer.Addr)
	delete(p.byAddr, peer.Addr)
}

func (p *Peers) describe(peer *Peer) { log.Print(peer.Addr, " is one of ", len(p.byAddr)) }

// Kind: retry
func DropsThePeer(network string, peers *Peers) (conn net.Conn, err error) {
	for range 5 {
		peer := peers.best()
		if conn, err = net.Dial(network, peer.Addr); err == nil {
			break
		}
		if len(peers.byAddr) > 1 {
			peers.remove(peer)
		}
	}
	return conn, err
}

// Finds: immediateretry
func KeepsThePeer(network string, peers *Peers) (conn net.Conn, err error) {
	for range 5 {
		peer := peers.best()
		if conn, err = net.Dial(network, peer.Addr); err == nil {
			break
		}
		peers.describe(peer)
	}
	return conn, err
}

type Budget struct {
	Sleep  func(context.Context, time.Duration) error
	Limit  time.Duration
	start  time.Time
	errors []error
}

func (b *Budget) allows(ctx context.Context) bool {
	if len(b.errors) == 0 {
		return true
	}
	return time.Since(b.start) < b.Limit && b.Sleep(ctx, time.Second) == nil
}

// Kind: retry
func PacedByItsCondition(ctx context.Context, s Store, b Budget) error {
	b.start = time.Now()
	for b.allows(ctx) {
		err := s.Put(ctx, "job")
		if err == nil {
			return nil
		}
		b.errors = append(b.errors, err)
	}
	return errors.Join(b.errors...)
}

// Kind: retry
func PacedByOptions(try func() (bool, error), options ...func(int, error) bool) (err error) {
	var option func(int, error) bool
	for n, again := 0, true; again; n++ {
		for _, option = range options {
			if !option(n, err) {
				return err
			}
		}
		again, err = try()
	}
	return err
}

type Refusal struct {
	Status int
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// refusalOf has more outcomes than the analysis keeps apart.
func refusalOf(resp *http.Response) error {
	switch style := rand.Intn(7); {
	case resp.StatusCode < 400:
		return nil
	case style == 1:
		return &Refusal{resp.StatusCode, "one"}
	case style == 2:
		return &Refusal{resp.StatusCode, "two"}
	case style == 3:
		return &Refusal{resp.StatusCode, "three"}
	case style == 4:
		return &Refusal{resp.StatusCode, "four"}
	case style == 5:
		return &Refusal{resp.StatusCode, "five"}
	case style == 6:
		return &Refusal{resp.StatusCode, "six"}
	}
	return &Refusal{resp.StatusCode, "other"}
}

// Kind: retry
func RepeatsOnlyTimeouts(addr string) ([]byte, error) {
	for range 3 {
		resp, err := http.Get(addr)
		if err == nil {
			err = refusalOf(resp)
		}
		if err == nil {
			return io.ReadAll(resp.Body)
		}
		if !errors.Is(err, context.DeadlineExceeded) {
			return nil, err
		}
	}
	return nil, context.DeadlineExceeded
}
