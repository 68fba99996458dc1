// Package googleapi stands in for google.golang.org/api/googleapi.
package googleapi

// An Error is an answer whose HTTP status is Code.
type Error struct{ Code int }

func (*Error) Error() string { return "HTTP error" }
