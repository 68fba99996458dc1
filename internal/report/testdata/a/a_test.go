package a

func inTest() {
	fault()
	run(nil) //retrylint:ignore nojitter needed with -test alone
}
