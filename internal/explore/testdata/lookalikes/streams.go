package lookalikes

import (
	"context"
	"errors"
	"io"
	"log"

	"example.org/echo"
)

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
