// Package goversion tells when code is too new for the parser and the type
// checker that this program was built with.
package goversion

import (
	"fmt"
	"go/version"
	"runtime"
	"strings"
)

// Check returns an error that says what to do, if Go version v ("go1.27.3") is
// of a later release than this program's. The error calls the code what.
func Check(what, v string) error { return check(what, v, runtime.Version()) }

func check(what, v, own string) error {
	v, own = release(v), release(own)
	if own == "" || version.Compare(v, own) <= 0 {
		return nil
	}
	return fmt.Errorf("%s is written for %s, but retrylint was built with %s; install it again with %[2]s or later", what, v, own)
}

// release returns "go1.26" for "go1.26.8 X:experiment", and "" for what is no version.
func release(v string) string {
	v, _, _ = strings.Cut(v, " ")
	return version.Lang(v)
}
