// Package status stands in for google.golang.org/grpc/status.
package status

import (
	"errors"

	codes "github.com/retrylint/retrylint/internal/known/models/grpccodes"
)

type coded struct {
	code    codes.Code
	message string
}

func (e *coded) Error() string { return e.message }

func Error(code codes.Code, message string) error { return &coded{code: code, message: message} }

func Code(err error) codes.Code {
	var status *coded
	switch {
	case err == nil:
		return codes.OK
	case errors.As(err, &status):
		return status.code
	}
	return codes.Unknown
}
