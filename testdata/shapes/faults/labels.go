package faults

import "net/http"

// The first loop ends at its last goto, and so has no part in the second.
//
// Finds: immediateretry immediateretry
func TwoLabels(first, second string) {
	tries := 0
one:
	if _, err := http.Get(first); err != nil && tries < 5 {
		tries++
		goto one
	}
	tries = 0
two:
	if _, err := http.Get(second); err != nil && tries < 5 {
		tries++
		goto two
	}
}
