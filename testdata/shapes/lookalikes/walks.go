package lookalikes

import (
	"context"
	"net"
	"time"
)

// Shapes whose rounds look alike, though something moves on in each.

type uploader struct{ triesLeft int }

// Kind: retry
func (u *uploader) CountsDownItsField(ctx context.Context, s Store) {
	for s.Put(ctx, "job") != nil {
		if u.triesLeft--; u.triesLeft == 0 {
			return
		}
		time.Sleep(time.Second)
	}
}

// Kind: retry
func CountsDownItsParameter(ctx context.Context, s Store, tries int) {
	for s.Put(ctx, "job") != nil {
		if tries--; tries == 0 {
			return
		}
		time.Sleep(time.Second)
	}
}

type folder struct{ children []*folder }

func WalksATree(ctx context.Context, s Store, f *folder) (failed int) {
	if s.Put(ctx, "folder") != nil {
		failed++
	}
	for _, child := range f.children {
		failed += WalksATree(ctx, s, child)
	}
	return failed
}

type terminal interface {
	ReadPassword(ctx context.Context, prompt string) (string, error)
}

type Keyring struct {
	term     terminal
	password string
}

func (k *Keyring) ask(ctx context.Context) (err error) {
	k.password, err = k.term.ReadPassword(ctx, "Password: ")
	return err
}

// Kind: other
func (k *Keyring) UntilThePasswordFits(ctx context.Context, s Store) {
	for k.ask(ctx) != nil || s.Put(ctx, "session") != nil {
	}
}

type Branch struct{ Twigs []*Branch }

func (b *Branch) walker() func(visit func(*Branch) bool) bool {
	return func(visit func(*Branch) bool) bool {
		if !visit(b) {
			return false
		}
		for _, twig := range b.Twigs {
			if !twig.walker()(visit) {
				return false
			}
		}
		return true
	}
}

type link struct {
	addr string
	next *link
}

// Kind: other
func DialsDownAChain(first *link) (conns []net.Conn) {
	for l := first; l != nil; l = l.next {
		conn, err := net.Dial("tcp", l.addr)
		if err != nil {
			continue
		}
		conns = append(conns, conn)
	}
	return conns
}

type Cursor interface {
	Next() bool
	Entry() (string, error)
}

// Kind: other
func VisitsEntries(c Cursor, visit func(string) (more bool, err error)) error {
	for c.Next() {
		entry, err := c.Entry()
		if err != nil {
			return err
		}
		if more, err := visit(entry); !more {
			return err
		}
	}
	return nil
}
