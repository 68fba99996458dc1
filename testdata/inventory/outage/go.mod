module example.com/outage

go 1.25
