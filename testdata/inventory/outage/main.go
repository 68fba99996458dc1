package main

import (
	"example.com/outage/checkout"
	"example.com/outage/httpx"
	"example.com/outage/payments"
)

func main() {
	checkout.New(payments.New("https://user:secret@api.payments.example", httpx.New(5))).PlaceOrder()
}
