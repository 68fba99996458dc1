package stock

//retrylint:ignore nojitter nothing is left to suppress
func Stale() {}

//retrylint:ignore nosuchrule the rule is unknown
func Unknown() {}
