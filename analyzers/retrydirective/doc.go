// Package retrydirective defines an Analyzer that reports malformed retrylint
// directives.
//
// # Analyzer retrydirective
//
// retrydirective: report a malformed retrylint directive
//
// A directive has one of these forms:
//
//	//retrylint:ignore RULE[,RULE] reason
//	//retrylint:file-ignore RULE[,RULE] reason
//	//retrylint:package-ignore RULE[,RULE] reason
//	//retrylint:idempotent reason
//
// It is malformed if it has no reason, names an unknown rule, has a space after
// the slashes, is an idempotent directive on neither a function nor a call, or is
// a package-ignore in a test file.
//
// An ignore or a file-ignore with nothing left to suppress is reported by the
// rule that it names, as a warning.
//
// # Severity
//
// An error.
//
// # Why it hurts
//
// A malformed directive has no effect, though its author believes that it has.
// One without a reason leaves the next reader unable to tell whether it still
// holds.
//
// # Faulty
//
//	//retrylint:ignore unboundedretry
//	func waitFor(db *sql.DB) {
//		for db.Ping() != nil {
//			time.Sleep(time.Second)
//		}
//	}
//
// # Repaired
//
//	//retrylint:ignore unboundedretry the supervisor ends a start that takes too long
//	func waitFor(db *sql.DB) {
//		for db.Ping() != nil {
//			time.Sleep(time.Second)
//		}
//	}
//
// # Left alone
//
//   - Comments that only mention a directive in the middle of a sentence.
//   - Test files and generated files, unless findings in them are asked for.
package retrydirective
