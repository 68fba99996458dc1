// Package errors stands in for k8s.io/apimachinery/pkg/api/errors.
package errors

import "errors"

// ErrConflict is the write conflict of a model that is run for real.
var ErrConflict = errors.New("write conflict")

func IsConflict(err error) bool { return errors.Is(err, ErrConflict) }
