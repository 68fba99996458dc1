package a

func send() {}

func malformed() {
	send() //retrylint:ignore nojitter // want `ignore directive has no reason`
	send() //retrylint:ignore // want `names no rule`
	send() //retrylint:ignore jitter one client // want `unknown rule "jitter"; the rules are backoffmath, `
	send() //retrylint:ignore nojitter, retryafter one client // want `stray comma`
	send() //retrylint:idempotent // want `idempotent directive has no reason`
	send() //retrylint:disable nojitter one client // want `unknown directive "disable"`
	send() // retrylint:ignore nojitter one client // want `begins with exactly`
}

//retrylint:idempotent it overwrites // want `on neither a function nor a call`
type client struct{}

// wellFormed is no place for retrylint:ignore in a sentence.
//
//retrylint:idempotent it overwrites
//retrylint:ignore nojitter,retryafter one client
func wellFormed() {
	//retrylint:idempotent it overwrites
	send()
	send() //retrylint:idempotent it overwrites
}
