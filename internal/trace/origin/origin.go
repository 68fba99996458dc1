// Package origin names the things that a value can derive from. Where a value
// itself is unknown, its origins are all that the analysis keeps.
package origin

// A Set is a set of origins. Whatever is computed from a value inherits its origins.
type Set uint32

const (
	Setting Set = 1 << iota // a parameter, or a field that nothing changes
	Default                 // a constant that the project gives a setting
	Shared                  // something that another goroutine may change
	Unseen                  // code that is out of sight
	Random
	Clock
	Cancel // a context that someone can cancel

	Advice  // a header that says when to come back
	Epoch   // such a header that holds a time, not yet set against the clock
	Status  // the status of the response
	Failure // anything else that the failing operation returned
	Answer  // what an operation returned that succeeded
	Header  // a header of such an answer
	Content // the text of an error, or the size of a failed answer

	Counter // a number that changes in each round of the site
	Index   // the same, in another loop
	Item    // the next element of a sequence
	Pick    // a choice among servers or connections

	Unit    // a duration with its unit, as opposed to a bare number
	Table   // an element of a list of numbers
	Cap     // the lesser of two numbers
	Ceiling // a Cap that is sure to be one: a growing number, or else a limit that stands still
	Overflow
	Length // of a list or a text
	Join   // one of several values, by the way that a test went
)

const (
	// Progress are the origins by which a value comes to differ from round to round.
	Progress = Counter | Item | Pick | Answer | Failure

	// Varying are the origins of the tests that can come out differently in time.
	Varying = Counter | Index | Clock | Cancel | Shared | Unseen | Answer | Item | Random | Content
)

// Has reports whether any of the origins is in the set.
func (s Set) Has(some Set) bool { return s&some != 0 }
