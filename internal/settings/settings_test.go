package settings

import (
	"flag"
	"reflect"
	"strings"
	"testing"
)

func TestRegister(t *testing.T) {
	var got Settings
	flags := flag.NewFlagSet("retrylint", flag.ContinueOnError)
	got.Register(flags)
	err := flags.Parse([]string{
		"-strict", "-severity=error", "-test", "-generated", "-max-attempts=4", "-harmless-urls=/quote,",
		"-idempotency-keys=X-Once, nonce", "-idempotency-keys=nonce,op_id",
	})
	want := Settings{
		Strict: true, Severity: Error, Tests: true, Generated: true, MaxAttempts: 4,
		HarmlessURLs: []string{"/quote"}, IdempotencyKeys: []string{"X-Once", "nonce", "op_id"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if err := got.Validate(); err != nil {
		t.Error(err)
	}
}

func TestValidate(t *testing.T) {
	for want, s := range map[string]Settings{
		`severity is "Error"; want`:   {Severity: "Error"},
		"max-attempts is -1":          {MaxAttempts: -1},
		`idempotency-keys: ""`:        {IdempotencyKeys: []string{""}},
		`idempotency-keys: "a,b"`:     {IdempotencyKeys: []string{"a,b"}},
		`idempotency-keys: "Key: 1"`:  {IdempotencyKeys: []string{"Key: 1"}},
		`harmless-urls: "/" holds no`: {HarmlessURLs: []string{"/"}},
	} {
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
