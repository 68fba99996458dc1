module example.org/patience

go 1.25
