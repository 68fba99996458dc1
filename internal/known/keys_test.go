package known

import (
	"testing"

	"github.com/retrylint/retrylint/internal/retry"
)

func TestIdempotencyKey(t *testing.T) {
	for _, test := range []struct {
		name         string
		header, want bool
	}{
		{"Idempotency-Key", true, true},
		{"I-TWILIO-IDEMPOTENCY-TOKEN", true, true},
		{"paypal-request-id", true, true},
		{"X-Shop-Event-ID", true, true},
		{"opc-retry-token", true, true},
		{"X-GitHub-Delivery", true, true},
		{"X-Shop-Event", true, false},
		{"idempotencyKey", false, true},
		{"client_token", false, true},
		{"RequestID", false, true},
		{"X-Operation-Id", true, true},
		{"Request-Id", true, false},
		{"X-Request-Id", true, false},
		{"token", false, false},
		{"", false, false},
	} {
		if got := IdempotencyKey(test.name, test.header, []string{"x_operation_id"}); got != test.want {
			t.Errorf("IdempotencyKey(%q, header %t) = %t", test.name, test.header, got)
		}
	}
}

func TestProtection(t *testing.T) {
	key := retry.Field{Name: "Idempotency-Key", Header: true}
	fresh, empty := key, key
	fresh.Fresh, empty.Constant = true, true
	post := func(fields ...retry.Field) retry.Request { return retry.Request{Method: "POST", Fields: fields} }
	for i, test := range []struct {
		request retry.Request
		want    Protection
	}{
		{retry.Request{Method: "PUT"}, Harmless},
		{retry.Request{}, MaybeKeyed},
		{retry.Request{Method: "POST", OpenHeaders: true}, MaybeKeyed},
		{retry.Request{AnyMethod: true, OpenHeaders: true}, Unkeyed},
		{retry.Request{Method: "PATCH", Idempotent: true}, Declared},
		{post(), Unkeyed},
		{post(key), Keyed},
		{post(empty), EmptyKey},
		{post(fresh), FreshKey},
		{post(fresh, retry.Field{Name: "request_id"}), Keyed},
		{post(retry.Field{Name: "Upload-Offset", Header: true, Fresh: true}), Keyed},
		{post(retry.Field{Name: "If-None-Match", Header: true, Constant: true, Value: "*"}), Keyed},
		{post(retry.Field{Name: "If-None-Match", Header: true}), Unkeyed},
	} {
		if got, _ := ProtectionOf(test.request, nil); got != test.want {
			t.Errorf("case %d: got %d, want %d", i, got, test.want)
		}
	}
}

func TestHarmlessURL(t *testing.T) {
	more := []string{"/v1/quote", "prices.example", "Action=Describe"}
	for url, want := range map[string]bool{
		"https://id.example/oauth2/token":    true,
		"…/v1/chat/completions":              true,
		"…/models/…:streamGenerateContent":   true,
		"…/…/_search?size=…":                 true,
		"…/getToken":                         true,
		"…/sign-in":                          true,
		"…/V1/Quote/…":                       true,
		"https://prices.example/eur":         true,
		"…/?Action=DescribeInstances":        true,
		"…/auth/v4":                          true,
		"…/token/…":                          true,
		"…/card-token/…/charges":             false,
		"…/search/saved":                     false,
		"…/token-transfers":                  false,
		"…/research":                         false,
		"…/tokens":                           false,
		"…/v1/quotes":                        false,
		"…/v2/quote":                         false,
		"…/orders?token=…":                   false,
		"https://search.example/orders":      false,
		"https://login.example":              false,
		"…/orders?next=https://a.test/login": false,
		"":                                   false,
	} {
		if got := HarmlessURL(retry.URLOf(url), more); got != want {
			t.Errorf("HarmlessURL(%q) = %t", url, got)
		}
	}
}
