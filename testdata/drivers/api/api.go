package api

import "net/http"

//retrylint:idempotent the server keeps the last value alone
func SetAddress(body string) error {
	return Post("https://shop.example/address", body)
}

func Post(url, body string) error {
	resp, err := http.PostForm(url, map[string][]string{"body": {body}})
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
