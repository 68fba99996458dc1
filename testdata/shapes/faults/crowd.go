package faults

import (
	"net"
	"time"
)

// One finding stands here for all the sites that wait this way.
//
// Finds: nojitter
func pause(n int) { time.Sleep(time.Second << n) }

// Kind: retry
func North(addr string) {
	for n := range 5 {
		if _, err := net.Dial("tcp", addr); err == nil {
			return
		}
		pause(n)
	}
}

// Kind: retry
func East(addr string) {
	for n := range 5 {
		if _, err := net.Dial("tcp", addr); err == nil {
			return
		}
		pause(n)
	}
}

// Kind: retry
func South(addr string) {
	for n := range 5 {
		if _, err := net.Dial("tcp", addr); err == nil {
			return
		}
		pause(n)
	}
}

// Kind: retry
func West(addr string) {
	for n := range 5 {
		if _, err := net.Dial("tcp", addr); err == nil {
			return
		}
		pause(n)
	}
}
