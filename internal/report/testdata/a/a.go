package a

func fault()       {}
func strictFault() {}
func run(func())   {}

func reported() {
	fault() // want `^a fault; mend it$`
	strictFault()
	fault() //retrylint:ignore retryafter another rule // want `a fault`
	fault() //retrylint:ignore nojitter // want `a fault`
}

func lines() {
	fault() //retrylint:ignore nojitter this line
	fault() // want `a fault`

	//retrylint:ignore retryafter,nojitter the next line,
	// after the rest of this comment
	fault()
	fault() // want `a fault`

	strictFault() //retrylint:ignore nojitter needed under -strict
}

func sites() {
	//retrylint:ignore nojitter the loop below
	for range 3 {
		fault()
	}
	for range 3 { //retrylint:ignore nojitter this loop
		fault()
	}
	run(func() {
		fault()
	}) //retrylint:ignore nojitter this call

	fault() // want `a fault`
}

// function is ignored as a whole.
//
//retrylint:ignore nojitter all of it
func function() {
	fault()
	fault()
}

func stale() {
	run(nil) //retrylint:ignore nojitter mended since // want `^there is no nojitter finding to ignore here; remove the directive, or`
	run(nil) //retrylint:ignore nojitter,bare429 mended since // want `remove that rule from the directive`

	//retrylint:ignore nojitter too far away // want `no nojitter finding`

	fault() // want `a fault`
}
