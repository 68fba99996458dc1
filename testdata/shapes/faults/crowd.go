package faults

import (
	"net"
	"time"
)

func pause(n int) { time.Sleep(time.Second << n) }

// One finding stands for all the sites whose wait is pause.
//
// Finds: nojitter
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
