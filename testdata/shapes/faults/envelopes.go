package faults

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"
)

type envelope struct {
	Code, RetCode int
	Msg, RetMsg   string
	Data          json.RawMessage
}

func (e envelope) code() int {
	if e.Code != 0 {
		return e.Code
	}
	return e.RetCode
}

func (e envelope) message() string {
	if e.Msg != "" {
		return e.Msg
	}
	return e.RetMsg
}

// Finds: nojitter retryafter
func BusyInTheBodyToo(url string, result *[]string) error {
	const busy, retries = 9021, 3
	for attempt := 0; attempt <= retries; attempt++ {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests && attempt < retries {
			time.Sleep(time.Second << attempt)
			continue
		}
		if resp.StatusCode != http.StatusOK {
			return errors.New(resp.Status)
		}
		var env envelope
		if err := json.Unmarshal(body, &env); err != nil {
			return err
		}
		if code := env.code(); code != 0 {
			if code == busy && attempt < retries {
				time.Sleep(time.Second << attempt)
				continue
			}
			return errors.New(env.message())
		}
		if result != nil && len(env.Data) > 0 {
			if err := json.Unmarshal(env.Data, result); err != nil {
				return err
			}
		}
		return nil
	}
	return errors.New("busy")
}
