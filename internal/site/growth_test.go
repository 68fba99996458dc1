package site_test

import (
	"fmt"
	"strings"
	"testing"
)

// numbered repeats a format for i from 0 to n-1. Its verbs are %[1]d for i and %[2]d for i+1.
func numbered(n int, format string) string {
	var code strings.Builder
	for i := range n {
		fmt.Fprintf(&code, format+"\n", i, i+1)
	}
	return code.String()
}

// The budgets must not cost a finding in code that is merely large.
func TestLargeSites(t *testing.T) {
	const n = 3000
	below := func(helper string) string {
		return "package p\nimport \"net\"\nvar busy bool\n" +
			"func Run() { for range 5 { if h0() == nil { break } } }\n" +
			numbered(n, helper) +
			fmt.Sprintf("func h%d() error { _, err := net.Dial(\"tcp\", \"\"); return err }\n", n)
	}
	files := map[string]string{
		"branches/a.go": hammering("Run", "sum := 0", numbered(n, "if addr[%[1]d] == 0 { sum += %[2]d }")),
		"chain/a.go":    below("func h%[1]d() error { return h%[2]d() }"),
		"diamond/a.go":  below("func h%[1]d() error { if busy { return h%[2]d() }; return h%[2]d() }"),
		"cycle/a.go":    below("func h%[1]d() error { if busy { return h0() }; return h%[2]d() }"),
	}
	want := map[string][]string{}
	for name := range files {
		want[name] = []string{"immediateretry"}
	}
	got := lint(t, files, false)
	expect(t, got.rules, want)
	expect(t, got.unjudged, nil)
}
