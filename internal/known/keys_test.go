package known

import "testing"

func TestIdempotencyKey(t *testing.T) {
	for _, test := range []struct {
		name         string
		header, want bool
	}{
		{"Idempotency-Key", true, true},
		{"I-TWILIO-IDEMPOTENCY-TOKEN", true, true},
		{"paypal-request-id", true, true},
		{"X-Shop-Event-ID", true, true},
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
		if got := HarmlessURL(url, more); got != want {
			t.Errorf("HarmlessURL(%q) = %t", url, got)
		}
	}
}
