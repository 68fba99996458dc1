package a

import (
	"net"
	"net/http"
	"time"

	"example.com/kit"
)

func ping() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

func five() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func twenty() (err error) {
	for range 4 {
		if err = five(); err == nil { // want `^retries net.Dial after an error, on top of the retries in five, which makes 4 x 5 = 20 attempts \(the inner retry is at a.go:\d+\); retry at one level only$`
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func sixty() (err error) {
	for range 3 {
		if err = twenty(); err == nil { // want `in twenty and five, which makes 3 x 4 x 5 = 60 attempts`
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func bySetting(most int) (err error) {
	for range most {
		if err = five(); err == nil { // want `which makes about most x 5 attempts`
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func endless() (err error) {
	for {
		if err = five(); err == nil { // only under -strict
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func acrossPackages() (err error) {
	for range 2 {
		if err = kit.Insist(ping); err == nil { // want `2 x 3 = 6 attempts`
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func eachItem(items []string) (failed int) {
	for range items {
		if five() != nil {
			failed++
		}
	}
	return failed
}

func innerEndsOuter() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		if err := five(); err != nil {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func untilTheWaitIsLong(longest time.Duration) (err error) {
	for wait := time.Second; wait < longest; wait *= 2 {
		if err = five(); err == nil { // want `so the attempts multiply`
			break
		}
		time.Sleep(wait)
	}
	return err
}

func signedIn(url string, token *string, tries int) (*http.Response, error) {
	req, _ := http.NewRequest(http.MethodGet, url, nil)
	req.Header.Set("Authorization", *token)
	resp, err := http.DefaultClient.Do(req)
	if err == nil && resp.StatusCode == http.StatusUnauthorized && tries > 0 {
		return signedIn(url, token, tries-1)
	}
	return resp, err
}

func overASignIn(url string, token *string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = signedIn(url, token, 2); err != nil || resp.StatusCode == http.StatusOK {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
