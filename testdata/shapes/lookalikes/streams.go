package lookalikes

import (
	"container/heap"
	"context"
	"errors"
	"io"
	"log"

	"example.org/echo"
)

// Kind: other
func NoItemAfterFailure(s *echo.Stream) (texts []string) {
	for {
		reply, err := s.Recv()
		if err != nil {
			if errors.Is(err, io.EOF) {
				return texts
			}
			log.Print(err)
		}
		if reply == nil {
			return nil
		}
		texts = append(texts, reply.Text)
	}
}

// Kind: other
func CommitsEachEvent(ctx context.Context, consumer *echo.Stream, s Store) {
	for {
		if consumer.Poll(100) == nil {
			continue
		}
		if err := s.Put(ctx, "offset"); err != nil {
			log.Print(err)
		}
	}
}

type Entry interface{ Name() string }

type Listing interface {
	Next(ctx context.Context) (Entry, error)
}

// Kind: other
func NoEntryAfterFailure(ctx context.Context, l Listing) (names []string) {
	for {
		entry, err := l.Next(ctx)
		if err != nil {
			log.Print(err)
		}
		if entry == nil {
			return names
		}
		names = append(names, entry.Name())
	}
}

type Mailbox interface {
	TryPop() (*order, bool)
}

// Kind: other
func EmptiesMailbox(ctx context.Context, m Mailbox, s Store) {
	for {
		next, ok := m.TryPop()
		if !ok {
			return
		}
		if err := s.Put(ctx, next.customer); err != nil {
			log.Print(err)
		}
	}
}

type ByAge struct {
	heap.Interface
	Keys []string
}

// Kind: other
func EvictsOldest(ctx context.Context, cache *ByAge, s Store) {
	for len(cache.Keys) > 0 {
		oldest := cache.Keys[0]
		heap.Pop(cache)
		if err := s.Put(ctx, oldest); err != nil {
			log.Print(err)
		}
	}
}

type Pages interface {
	List(ctx context.Context, from *string) (keys []string, next *string)
}

// Kind: loop
func eachKey(ctx context.Context, p Pages, lookUp func() error) {
	var from *string
	for {
		keys, next := p.List(ctx, from)
		for _, key := range keys {
			if err := lookUp(); err != nil {
				log.Print(key, err)
				continue
			}
		}
		if from = next; next == nil {
			return
		}
	}
}

// Kind: loop
func CallbackPerItem(ctx context.Context, p Pages, s Store) {
	eachKey(ctx, p, func() error { return s.Put(ctx, "index") })
}
