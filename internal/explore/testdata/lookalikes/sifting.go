package lookalikes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

func status(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(resp.Body)
		return fmt.Errorf("status %d: %s", resp.StatusCode, body)
	}
	_, err = io.ReadAll(resp.Body)
	return err
}

func SiftByText(url string) (err error) {
	for range 3 {
		if err = status(url); err == nil || strings.Contains(err.Error(), "status 4") {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func OnlyIfNotApplied(url string, order []byte) error {
	for range 3 {
		resp, err := http.Post(url, "application/json", bytes.NewReader(order))
		if err != nil || resp.StatusCode != http.StatusInternalServerError || resp.Header.Get("X-Applied") != "no" {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.New("not applied")
}

func TrimmedSearch(base string, query []byte) (err error) {
	url := strings.TrimRight(base, "/") + "/search"
	for range 3 {
		if _, err = http.Post(url, "application/json", bytes.NewReader(query)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
