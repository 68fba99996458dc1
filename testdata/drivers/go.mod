module example.com/shop

go 1.25.0

require example.com/sdk v1.0.0

replace example.com/sdk => ./sdk
