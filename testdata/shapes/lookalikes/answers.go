package lookalikes

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"time"

	"example.org/echo"
)

type logStore struct {
	base    string
	headers map[string]string
}

func (s *logStore) get(ctx context.Context, path string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.base+path, nil)
	if err != nil {
		return nil, err
	}
	for name, value := range s.headers {
		req.Header.Set(name, value)
	}
	return http.DefaultClient.Do(req)
}

// Kind: retry
func (s *logStore) ProbesThroughHelper(ctx context.Context, path string) error {
	for ctx.Err() == nil {
		time.Sleep(time.Second)
		resp, err := s.get(ctx, path)
		if err != nil {
			continue
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
	}
	return ctx.Err()
}

func (s *logStore) getInto(ctx context.Context, path string, w io.Writer) (*http.Response, error) {
	resp, err := s.get(ctx, path)
	if err != nil {
		return nil, err
	}
	return resp, save(w, resp)
}

func save(w io.Writer, resp *http.Response) error {
	_, err := io.Copy(w, resp.Body)
	return err
}

// Finds: permanentretry retryafter
func (s *logStore) DownloadsThroughHelper(ctx context.Context, path string, w io.Writer) error {
	for ctx.Err() == nil {
		time.Sleep(time.Second)
		resp, err := s.getInto(ctx, path, w)
		if err != nil {
			continue
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
	}
	return ctx.Err()
}

type vaultError struct {
	Code int
}

func (*vaultError) Error() string { return "vault" }

func callVault(method, url string) error {
	req, err := http.NewRequest(method, url, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	var refusal vaultError
	if err := json.NewDecoder(resp.Body).Decode(&refusal); err != nil {
		return err
	}
	return &refusal
}

// Kind: retry
func MakesRoomFirst(url string) error {
	const full = 8
	for range 5 {
		err := callVault(http.MethodPut, url)
		if refusal := new(vaultError); !errors.As(err, &refusal) || refusal.Code != full {
			return err
		}
		if err := callVault(http.MethodDelete, url+"/versions"); err != nil {
			return err
		}
	}
	return errors.New("still full")
}

type frameReader interface {
	ReadMessage() (int, []byte, error)
}

type chatEvent struct{ Text string }

type chatBot struct{ url string }

func (b *chatBot) handle(context.Context, *chatEvent) error {
	_, err := http.Get(b.url)
	return err
}

// Kind: other
func (b *chatBot) HandlesEachFrame(ctx context.Context, conn frameReader) error {
	for {
		_, data, err := conn.ReadMessage()
		if err != nil {
			return err
		}
		if len(data) == 0 {
			continue
		}
		if err := b.handle(ctx, latestEvent()); err != nil {
			log.Print(err)
		}
	}
}

func latestEvent() *chatEvent { return new(chatEvent) }

// Kind: retry
func AsksUntilAnswered(host string, timeoutMillis int) bool {
	for range 5 {
		if echo.Ping(host, timeoutMillis) {
			return true
		}
	}
	return false
}

var ErrDuplicateKey = errors.New("duplicate key")

type Transactor interface {
	Transaction(ctx context.Context, steps func() error) error
}

// Kind: retry
func TransactionLosesRace(ctx context.Context, db Transactor, steps func() error) error {
	for {
		if err := db.Transaction(ctx, steps); !errors.Is(err, ErrDuplicateKey) {
			return err
		}
	}
}
