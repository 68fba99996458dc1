package main

import "example.com/layers/dialer"

func main() {
	dialer.New(3).Connect()
	dialer.New(7).Connect()
}
