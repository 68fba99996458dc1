package strict

func strictFault() {}

func f() {
	strictFault() // want `a fault`
	strictFault() //retrylint:ignore nojitter one client
}
