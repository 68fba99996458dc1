package retry

import "testing"

func TestURL(t *testing.T) {
	for _, test := range []struct{ text, printed, host, path string }{
		{"https://shop.example/orders", "https://shop.example/orders", "shop.example", "/orders"},
		{"https://me:s3cret@shop.example:8443/orders?key=s3cret&n=…#s3cret", "https://shop.example:8443/orders?key=…&n=…", "shop.example:8443", "/orders"},
		{"https://me:s3@cret@shop.example", "https://shop.example", "shop.example", ""},
		{"…me:s3cret@shop.example/orders?s3cret", "shop.example/orders", "", "/orders"},
		{"…/users/@me?next=https://a.test/b", "…/users/@me?next=…", "", "/users/@me"},
		{"…/…", "…/…", "", ""},
		{"…search", "…search", "", "search"},
	} {
		u := URLOf(test.text)
		if u.String() != test.printed || u.Host() != test.host || u.Path() != test.path {
			t.Errorf("%s: got %q, host %q, path %q", test.text, u, u.Host(), u.Path())
		}
	}
}

func TestRedact(t *testing.T) {
	for source, want := range map[string]string{
		`get("https://me:s3cret@a.test/b?k=s3cret&n=" + n)`: `get("https://…@a.test/b?k=…&n=" + n)`,
		`get("https://s3cret@a.test")`:                      `get("https://…@a.test")`,
		"open(scheme + `me:s3cret@tcp(db)/shop`)":           "open(scheme + `…@tcp(db)/shop`)",
		`if a&b == 0 && c != d { mail("me@a.test") }`:       `if a&b == 0 && c != d { mail("me@a.test") }`,
	} {
		if got := Redact(source); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
