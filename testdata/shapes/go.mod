module shapes

go 1.25

require (
	example.org/echo v1.0.0
	example.org/patience v1.0.0
	example.org/watch v1.0.0
	github.com/manifoldco/promptui v0.9.0
	golang.org/x/net v0.1.0
)

replace github.com/manifoldco/promptui => ./promptui

replace example.org/echo => ./echo

replace example.org/watch => ./watch

replace example.org/patience => ./patience

replace golang.org/x/net => ./xnet
