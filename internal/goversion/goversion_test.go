package goversion

import "testing"

func TestCheck(t *testing.T) {
	for _, test := range []struct {
		v, own string
		tooNew bool
	}{
		{"go1.27.0", "go1.26.8", true},
		{"go1.27rc1", "go1.26.8 X:nodwarf5", true},
		{"go1.100", "go1.26.8", true},
		{"go1.26.9", "go1.26.8", false},
		{"go1.9", "go1.26.8", false},
		{"go", "go1.26.8", false},
		{"go1.27", "devel +abc", false},
	} {
		if err := check("it", test.v, test.own); (err != nil) != test.tooNew {
			t.Errorf("%s for a program built with %s: %v", test.v, test.own, err)
		}
	}
}
